// Tercet for C++17: owning types and exceptions over tercet.h, whose comments are the reference.
//
// A set of vectors is flat, one vector after another. A failure throws tercet::Error. An exception
// from a callback stops the call, and is thrown again from it. Handles move but are not copied;
// get() lends the C handle to any function of tercet.h.
#ifndef TERCET_HPP
#define TERCET_HPP

#include "tercet/inputs.hpp"

namespace tercet {

class Tensor : public detail::Stored<Tensor, tercet_tensor, tercet_tensor_free, tercet_tensor_dim,
                                     tercet_tensor_save, tercet_tensor_load> {
 public:
  using Stored::Stored;

  static Tensor from_dense(Span<const double> entries, int64_t dim, bool average_any = false) {
    int64_t rows = detail::vectors_in(entries, dim);
    detail::require(rows / dim == dim && rows % dim == 0,
                    "a dense tensor has dim * dim * dim entries");
    auto make = average_any ? tercet_tensor_from_dense_averaged : tercet_tensor_from_dense;
    return detail::made<Tensor>(make, entries.data, dim);
  }
  static Tensor from_packed(Span<const double> entries, int64_t dim) {
    double n = static_cast<double>(dim), length = n * (n + 1) * (n + 2) / 6;
    detail::require(static_cast<double>(entries.size) == length,
                    "a packed tensor has dim (dim + 1) (dim + 2) / 6 entries");
    return detail::made<Tensor>(tercet_tensor_from_packed, entries.data, dim);
  }
  static Tensor from_components(Span<const double> set, int64_t dim) {
    return detail::made<Tensor>(tercet_tensor_from_components, set.data, dim,
                                detail::vectors_in(set, dim));
  }

  double operator()(int64_t i, int64_t j, int64_t k) const {
    return detail::given<double>(tercet_tensor_get, get(), i, j, k);
  }
  double norm() const { return detail::given<double>(tercet_tensor_norm, get()); }
  Vector dense() const {
    return detail::written(dim() * dim(), dim(), tercet_tensor_to_dense, get());
  }
  Vector packed() const {
    return detail::written(1, tercet_tensor_packed_length(get()), tercet_tensor_to_packed, get());
  }
  Vector contract(Span<const double> x) const {
    return detail::written(dim(), dim(), tercet_tensor_contract, get(), x.data, x.size);
  }
};

class Decomposition
    : public detail::Stored<Decomposition, tercet_decomposition, tercet_decomposition_free,
                            tercet_decomposition_dim, tercet_decomposition_save,
                            tercet_decomposition_load>,
      public detail::Diagnosed<Decomposition, tercet_decomposition_get_int,
                               tercet_decomposition_get_real, tercet_decomposition_get_text,
                               tercet_decomposition_get_reals> {
 public:
  using Stored::Stored;

  int64_t rank() const { return tercet_decomposition_rank(get()); }
  Vector components() const { return each(dim(), tercet_decomposition_components); }
  Vector directions() const { return each(dim(), tercet_decomposition_directions); }
  Vector weights() const { return each(1, tercet_decomposition_weights); }
  Tensor tensor() const { return detail::made<Tensor>(tercet_decomposition_tensor, get()); }

 private:
  template <class Write> Vector each(int64_t length, Write write) const {
    return detail::written(length, rank(), write, get());
  }
};

class Mixture : public detail::Stored<Mixture, tercet_mixture, tercet_mixture_free,
                                      tercet_mixture_dim, tercet_mixture_save, tercet_mixture_load>,
                public detail::Diagnosed<Mixture, tercet_mixture_get_int, tercet_mixture_get_real,
                                         tercet_mixture_get_text, tercet_mixture_get_reals> {
 public:
  using Stored::Stored;

  static Mixture from_parameters(Span<const double> weights, Span<const double> means,
                                 Span<const double> covariance) {
    int64_t count = weights.size, dim = count > 0 ? means.size / count : 0;
    detail::require(dim > 0 && dim * count == means.size, "there must be one mean for each weight");
    detail::require(detail::vectors_in(covariance, dim) == dim, "the covariance must be dim x dim");
    return detail::made<Mixture>(tercet_mixture_new, weights.data, means.data, covariance.data, dim,
                                 count);
  }
  Mixture with_errors(const Samples &rows, const Options &options = {}) const {
    return detail::made<Mixture>(tercet_mixture_estimate_errors, get(), &rows, options.get());
  }
  Mixture reordered(Span<const double> reference) const {
    int64_t centres = detail::vectors_in(reference, dim());
    return detail::made<Mixture>(tercet_mixture_reorder, get(), reference.data, dim(), centres);
  }

  int64_t count() const { return tercet_mixture_count(get()); }
  int64_t classes() const { return tercet_mixture_classes(get()); }
  Vector weights() const { return read(1, count(), tercet_mixture_weights); }
  Vector means() const { return read(count(), dim(), tercet_mixture_means); }
  Vector covariance() const { return read(dim(), dim(), tercet_mixture_covariance); }
  Vector weight_errors() const { return read(1, count(), tercet_mixture_weight_errors); }
  Vector mean_errors() const { return read(count(), dim(), tercet_mixture_mean_errors); }
  Vector covariance_errors() const { return read(dim(), dim(), tercet_mixture_covariance_errors); }

  // These return new tables in row-major order, and may use threads.
  std::vector<int32_t> labels(const Samples &rows, const Options &options = {}) const {
    return detail::written<int32_t>(rows.rows, 1, tercet_mixture_labels, get(), &rows,
                                    options.get());
  }
  Vector log_densities(const Samples &rows, const Options &options = {}) const {
    return read(rows.rows, 1, tercet_mixture_log_densities, &rows, options.get());
  }
  Vector posteriors(const Samples &rows, const Options &options = {}) const {
    return read(rows.rows, classes(), tercet_mixture_posteriors, &rows, options.get(),
                TERCET_ROW_MAJOR);
  }
  Vector denoise(const Samples &rows, const Options &options = {}) const {
    return read(rows.rows, dim(), tercet_mixture_denoise, &rows, options.get(), TERCET_ROW_MAJOR);
  }
  Vector simulate(int64_t rows, const Options &options = {}) const {
    Vector out = detail::table<double>(rows, dim());
    check(tercet_mixture_simulate(get(), rows, options.get(), TERCET_ROW_MAJOR, out.data(),
                                  static_cast<int64_t>(out.size()), nullptr, 0));
    return out;
  }

  // These are for a real-time thread: unless they fail, they allocate nothing and take no lock.
  void frame_labels(const Samples &rows, Span<int32_t> out) const {
    check(tercet_frame_labels(get(), &rows, out.data, out.size));
  }
  void frame_log_densities(const Samples &rows, Span<double> out) const {
    check(tercet_frame_log_densities(get(), &rows, out.data, out.size));
  }
  void frame_posteriors(const Samples &rows, Span<double> out,
                        Order order = Order::row_major) const {
    check(tercet_frame_posteriors(get(), &rows, static_cast<int32_t>(order), out.data, out.size));
  }
  void frame_denoise(const Samples &rows, Span<double> out, Order order = Order::row_major) const {
    check(tercet_frame_denoise(get(), &rows, static_cast<int32_t>(order), out.data, out.size));
  }

 private:
  template <class Write, class... Arguments>
  Vector read(int64_t rows, int64_t cols, Write write, Arguments... arguments) const {
    return detail::written(rows, cols, write, get(), arguments...);
  }
};

inline void Options::start_from(const Mixture &mixture) {
  check(tercet_options_set_start_mixture(own(), mixture.get()));
}

class Moments
    : public detail::Stored<Moments, tercet_moments, tercet_moments_free, tercet_moments_dim,
                            tercet_moments_save, tercet_moments_load> {
 public:
  using Stored::Stored;

  static Moments empty(int64_t dim) { return detail::made<Moments>(tercet_moments_new, dim); }
  void add(const Samples &rows, const Options &options = {}) {
    check(tercet_moments_add(get(), &rows, options.get()));
  }
  void merge(const Moments &other) { check(tercet_moments_merge(get(), other.get())); }

  double rows() const { return detail::given<double>(tercet_moments_rows, get()); }
  Vector mean() const { return detail::written(1, dim(), tercet_moments_mean, get()); }
  Vector covariance() const {
    return detail::written(dim(), dim(), tercet_moments_covariance, get());
  }
  Tensor third_cumulant() const {
    return detail::made<Tensor>(tercet_moments_third_cumulant, get());
  }
  Mixture deconvolve(int64_t count, const Options &options = {}) const {
    return detail::made<Mixture>(tercet_moments_deconvolve, get(), count, options.get());
  }
  Mixture fit_gaussian(int64_t count, const Options &options = {}) const {
    return detail::made<Mixture>(tercet_moments_fit_gaussian, get(), count, options.get());
  }
};

inline Tensor third_cumulant(const Samples &rows, const Options &options = {}) {
  return detail::made<Tensor>(tercet_third_cumulant, &rows, options.get());
}

// A rank or count of 0 asks the library to choose it.

inline Decomposition decompose(const Tensor &tensor, int64_t rank = 0,
                               const Options &options = {}) {
  return detail::made<Decomposition>(tercet_decompose, tensor.get(), rank, options.get());
}

inline Mixture fit_gaussian(const Samples &rows, int64_t count = 0, const Options &options = {}) {
  return detail::made<Mixture>(tercet_fit_gaussian, &rows, count, options.get());
}

inline Mixture deconvolve(const Samples &rows, int64_t count = 0, const Options &options = {}) {
  return detail::made<Mixture>(tercet_deconvolve, &rows, count, options.get());
}

struct Matching {
  /// order[j] is the component that is paired with reference vector j.
  std::vector<int64_t> order;
  /// The largest distance within a pair.
  double distance;
};

inline Matching match_components(Span<const double> set, Span<const double> reference,
                                 int64_t dim) {
  detail::require(set.size == reference.size, "the two sets must hold equally many vectors");
  int64_t rank = detail::vectors_in(set, dim);
  Matching found{detail::table<int64_t>(rank, 1), 0};
  check(tercet_match_components(set.data, reference.data, dim, rank, found.order.data(), rank,
                                &found.distance));
  return found;
}

/// A worker's reply to a cluster's request. A failure of its rows travels inside the reply.
inline Bytes answer(const Samples &rows, Span<const unsigned char> request,
                    const Options &options = {}) {
  Bytes reply = detail::bytes(tercet_answer, &rows, request.data, request.size, options.get());
  detail::rethrow_waiting();
  return reply;
}

}  // namespace tercet

#endif  // TERCET_HPP
