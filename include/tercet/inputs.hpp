// Part of tercet.hpp: rows in memory, streams, clusters and options.
#ifndef TERCET_INPUTS_HPP
#define TERCET_INPUTS_HPP

#include <complex>
#include <functional>

#include "base.hpp"

namespace tercet {

// Rows are borrowed. For weights or other strides, set the fields of the result.

template <class T> Samples row_major(const T *data, int64_t rows, int64_t cols) noexcept {
  return tercet_samples_row_major(data, detail::Element<T>::value, rows, cols);
}

template <class T> Samples column_major(const T *data, int64_t rows, int64_t cols) noexcept {
  return tercet_samples_column_major(data, detail::Element<T>::value, rows, cols);
}

/// Complex samples, as the columns I and Q.
template <class T> Samples iq(const std::complex<T> *data, int64_t rows) noexcept {
  return row_major(reinterpret_cast<const T *>(data), rows, 2);
}

/// Rows that next(0), next(1), ... give until one is empty. It converts to Samples.
class Stream {
 public:
  using Next = std::function<std::optional<Samples>(int64_t block)>;
  Stream(int64_t cols, Next next) : cols_(cols), next_(std::move(next)) {}
  Stream(const Stream &) = delete;
  Stream &operator=(const Stream &) = delete;
  operator Samples() const noexcept { return tercet_samples_stream(&stream_, cols_); }

 private:
  static int32_t supply(void *self, int64_t block, Samples *out) noexcept {
    return detail::contain(TERCET_STREAM_FAILED, [&] {
      std::optional<Samples> rows = static_cast<Stream *>(self)->next_(block);
      if (rows) *out = *rows;
      return rows ? TERCET_STREAM_BLOCK : TERCET_STREAM_END;
    });
  }
  int64_t cols_;
  Next next_;
  tercet_stream stream_{this, supply};
};

/// Workers: ask(request) returns each one's tercet::answer, in a fixed order. It converts to
/// Samples.
class Cluster {
 public:
  using Ask = std::function<std::vector<Bytes>(Span<const unsigned char> request)>;
  Cluster(int64_t cols, Ask ask) : cols_(cols), ask_(std::move(ask)) {}
  Cluster(const Cluster &) = delete;
  Cluster &operator=(const Cluster &) = delete;
  operator Samples() const noexcept { return tercet_samples_cluster(&cluster_, cols_); }

 private:
  static int32_t gather(void *self, const void *request, int64_t size,
                        tercet_replies *to) noexcept {
    return detail::contain(1, [&] {
      auto first = static_cast<const unsigned char *>(request);
      for (const Bytes &reply : static_cast<Cluster *>(self)->ask_({first, size})) {
        if (tercet_replies_add(to, reply.data(), static_cast<int64_t>(reply.size()))) return 1;
      }
      return 0;
    });
  }
  int64_t cols_;
  Ask ask_;
  tercet_cluster cluster_{this, gather};
};

class Mixture;

/// Settings by name, also in place: fit_gaussian(rows, 3, {{"seed", 7}, {"criterion", "aic"}}).
class Options {
 public:
  /// Gets the share of the work that is done and the stage; it returns true to cancel.
  using Progress = std::function<bool(double share, const char *stage)>;

  struct Setting {
    template <class T>
    Setting(const char *name, T value) : apply([=](Options &to) { to.set(name, value); }) {}
    std::function<void(Options &)> apply;
  };

  Options() = default;
  Options(std::initializer_list<Setting> settings) {
    for (const Setting &setting : settings) setting.apply(*this);
  }

  template <class T> void set(const char *name, const T &value) {
    if constexpr (std::is_integral_v<T>) {
      check(tercet_options_set_int(own(), name, static_cast<int64_t>(value)));
    } else if constexpr (std::is_floating_point_v<T>) {
      check(tercet_options_set_real(own(), name, static_cast<double>(value)));
    } else {
      check(tercet_options_set_text(own(), name, std::string(value).c_str()));
    }
  }

  /// An empty function removes the callback.
  void on_progress(Progress progress) {
    auto kept = std::make_unique<Progress>(std::move(progress));
    check(tercet_options_set_progress(own(), *kept ? report : nullptr, kept.get()));
    progress_ = std::move(kept);
  }

  void start_from(const Mixture &mixture);
  void start_from_components(Span<const double> set, int64_t dim) {
    check(tercet_options_set_start_components(own(), set.data, dim, detail::vectors_in(set, dim)));
  }
  void start_from_labels(Span<const int32_t> labels) {
    check(tercet_options_set_start_labels(own(), labels.data, labels.size));
  }
  void clear_start() { check(tercet_options_clear_start(own())); }

  /// Null, which means the defaults, until something is set.
  const tercet_options *get() const noexcept { return handle_.get(); }

 private:
  using Handle = detail::Handle<tercet_options, tercet_options_free>;

  tercet_options *own() {
    if (!handle_.get()) handle_ = detail::made<Handle>(tercet_options_new);
    return handle_.get();
  }
  static int32_t report(void *progress, double share, const char *stage) noexcept {
    return detail::contain(1, [&] { return (*static_cast<Progress *>(progress))(share, stage); });
  }
  Handle handle_{nullptr};
  std::unique_ptr<Progress> progress_;
};

}  // namespace tercet

#endif  // TERCET_INPUTS_HPP
