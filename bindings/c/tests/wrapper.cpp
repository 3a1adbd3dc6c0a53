// tercet.hpp: each method reaches the right function, and exceptions cross callbacks.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <iostream>

#include <tercet.hpp>

#define EXPECT(...) expect(__VA_ARGS__, #__VA_ARGS__, __LINE__)
#define THROWS(kind, ...) EXPECT(thrown<tercet::Error>([&] { __VA_ARGS__; }).status == (kind))

namespace {

using tercet::Mixture;
using tercet::Vector;

constexpr int64_t length = 3000;

void expect(bool holds, const char *claim, int line) {
  if (holds) return;
  std::cout << "wrapper.cpp:" << line << ": expected " << claim << '\n';
  std::exit(EXIT_FAILURE);
}

template <class Exception, class Body> Exception thrown(Body body) {
  try {
    body();
  } catch (const Exception &exception) {
    return exception;
  }
  throw std::logic_error("nothing was thrown");
}

bool near(const Vector &found, const Vector &wanted, double within = 1e-9) {
  auto close = [=](double a, double b) { return std::abs(a - b) <= within; };
  return std::equal(found.begin(), found.end(), wanted.begin(), wanted.end(), close);
}

Mixture truth() { return Mixture::from_parameters({1, 3}, {0, 0, 20, 10}, {1, 0.5, 0.5, 2}); }

void tensors_keep_their_entries() {
  const auto cube = tercet::Tensor::from_components({1, 2}, 2);
  EXPECT(cube.dim() == 2 && cube(1, 0, 1) == 4 && near({cube.norm()}, {std::sqrt(125.0)}));
  EXPECT(cube.packed() == Vector{1, 2, 4, 8} && cube.dense() == Vector{1, 2, 2, 4, 2, 4, 4, 8});
  EXPECT(cube.contract({0, 1}) == Vector{2, 4, 4, 8});
  EXPECT(tercet::Tensor::from_dense(cube.dense(), 2).packed() == cube.packed());
  EXPECT(tercet::Tensor::from_packed(cube.packed(), 2).dense() == cube.dense());
  EXPECT(tercet::Tensor::load(cube.save()).packed() == cube.packed());
  const Vector lopsided{0, 3, 0, 0, 0, 0, 0, 0};
  THROWS(TERCET_NOT_SYMMETRIC, tercet::Tensor::from_dense(lopsided, 2));
  EXPECT(near(tercet::Tensor::from_dense(lopsided, 2, true).packed(), {0, 1, 0, 0}));
}

void arrays_of_the_wrong_length_are_refused() {
  THROWS(TERCET_INVALID_ARGUMENT, tercet::Tensor::from_dense(Vector(10), 2));
  THROWS(TERCET_INVALID_ARGUMENT, tercet::Tensor::from_dense(Vector(4), 2));
  THROWS(TERCET_INVALID_ARGUMENT, tercet::Tensor::from_packed(Vector(3), 2));
  THROWS(TERCET_INVALID_ARGUMENT, tercet::Tensor::from_components(Vector(3), 2));
  THROWS(TERCET_INVALID_ARGUMENT, tercet::Tensor::from_components(Vector(3), 0));
  THROWS(TERCET_INVALID_ARGUMENT, tercet::match_components(Vector(4), Vector(2), 2));
  THROWS(TERCET_INVALID_ARGUMENT, Mixture::from_parameters({1, 1}, {0, 1, 2}, {1}));
  THROWS(TERCET_INVALID_ARGUMENT, Mixture::from_parameters({1, 1}, {0, 1, 2, 3}, {1, 0}));
  THROWS(TERCET_INVALID_ARGUMENT, truth().simulate(-1));
  THROWS(TERCET_INVALID_ARGUMENT, truth().simulate(INT64_MAX));
}

void decompositions_give_terms_and_diagnostics() {
  const Vector terms{0, 0, -2, 1, 0, 0};
  const auto tensor = tercet::Tensor::from_components(terms, 3);
  const auto found = tercet::Decomposition::load(tercet::decompose(tensor, 2).save());
  EXPECT(tercet::decompose(tensor).rank() == 2);
  EXPECT(found.rank() == 2 && found.dim() == 3 && near(found.components(), terms));
  EXPECT(near(found.directions(), {0, 0, -1, 1, 0, 0}) && near(found.weights(), {8, 1}));
  EXPECT(near(found.tensor().packed(), tensor.packed()));
  EXPECT(found.integer("exact") == 1 && found.real("residual") < 1e-12);
  EXPECT(found.text("stop_reason") == "converged" && found.reals("component_errors").size() == 2);
  THROWS(TERCET_UNAVAILABLE, found.real("colour"));

  const Vector swapped{1, 0, 0, 0, 0, -2};
  EXPECT(tercet::match_components(terms, swapped, 3).order == std::vector<int64_t>{1, 0});
  tercet::Options options;
  options.start_from_components(swapped, 3);
  EXPECT(near(tercet::decompose(tensor, 2, options).components(), swapped));
  auto missed = thrown<tercet::Error>([&] { tercet::decompose(tensor, 1, {{"tolerance", 1e-3}}); });
  EXPECT(missed.status == TERCET_NOT_CONVERGED &&
         near({missed.residual.value()}, {1 / std::sqrt(65.0)}));
}

void mixtures_score_rows_of_every_type() {
  const Mixture model = Mixture::load(truth().save());
  EXPECT(model.count() == 2 && model.classes() == 2 && near(model.weights(), {0.25, 0.75}));
  EXPECT(near(model.means(), {0, 0, 20, 10}) && near(model.covariance(), {1, 0.5, 0.5, 2}));
  const int16_t interleaved[] = {20, 10, 0, 0, 20, 10};
  const int32_t planar[] = {20, 0, 20, 10, 0, 10};
  const std::complex<float> complex[] = {{20, 10}, {0, 0}, {20, 10}};
  for (auto rows : {tercet::row_major(interleaved, 3, 2), tercet::column_major(planar, 3, 2),
                    tercet::iq(complex, 3)}) {
    std::array<int32_t, 3> labels{};
    Vector table(6), densities(3);
    EXPECT(model.labels(rows) == std::vector<int32_t>{1, 0, 1});
    EXPECT(near(model.posteriors(rows), {0, 1, 1, 0, 0, 1}) &&
           near(model.denoise(rows), {20, 10, 0, 0, 20, 10}));
    model.frame_labels(rows, labels);
    EXPECT(labels == std::array<int32_t, 3>{1, 0, 1});
    model.frame_posteriors(rows, table);
    EXPECT(near(table, model.posteriors(rows)));
    model.frame_denoise(rows, table, tercet::Order::column_major);
    EXPECT(near(table, {20, 0, 20, 10, 0, 10}));
    model.frame_log_densities(rows, {densities.data(), 3});
    EXPECT(near(densities, model.log_densities(rows)) &&
           near({densities[0] - densities[1]}, {std::log(3)}));
    THROWS(TERCET_SHORT_BUFFER, model.frame_labels(rows, {labels.data(), 2}));
  }
}

void options_reach_the_fit() {
  const Vector values = truth().simulate(length, {{"seed", 3}});
  EXPECT(values != truth().simulate(length));
  const auto rows = tercet::row_major(values.data(), length, 2);
  const Mixture fit = tercet::fit_gaussian(
      rows, 0, {{"criterion", std::string("bic")}, {"max_count", 4}, {"time_limit", 1e3}});
  EXPECT(near(fit.means(), truth().means(), 0.3));
  THROWS(TERCET_INVALID_OPTION, tercet::Options{{"method", "guess"}});
  THROWS(TERCET_UNAVAILABLE, fit.mean_errors());
  const Mixture judged = fit.with_errors(rows);
  EXPECT(near(judged.weight_errors(), {0.0079, 0.0079}, 5e-4));
  EXPECT(near(judged.mean_errors(), {0.037, 0.052, 0.021, 0.030}, 5e-3));
  EXPECT(near(judged.covariance_errors(), {0.026, 0.027, 0.027, 0.052}, 5e-3));

  const Mixture reversed = fit.reordered({20, 10, 0, 0});
  tercet::Options options;
  options.start_from(reversed);
  EXPECT(near(tercet::fit_gaussian(rows, 2, options).means(), reversed.means(), 1e-3));
  options.clear_start();
  EXPECT(near(tercet::fit_gaussian(rows, 2, options).means(), fit.means(), 1e-3));
  options.start_from_labels(reversed.labels(rows));
  EXPECT(near(tercet::fit_gaussian(rows, 2, options).means(), reversed.means(), 1e-3));
}

void blind_and_moment_fits_recover_the_centres() {
  constexpr int64_t dim = 5, many = 100000;
  Vector centres(dim * dim), identity(dim * dim);
  for (size_t j = 0; j < dim; j++) {
    identity[j * dim + j] = 1;
    centres[j * dim + j] += 12;
    centres[j * dim] += 14.0 * static_cast<double>(j);
  }
  const Vector values = Mixture::from_parameters({5, 4, 3, 2, 2}, centres, identity).simulate(many);
  const auto rows = tercet::row_major(values.data(), many, dim);
  auto moments = tercet::Moments::empty(dim);
  moments.add(rows);
  EXPECT(near(tercet::deconvolve(rows, dim).means(), centres, 0.1));
  EXPECT(near(moments.deconvolve(dim).means(), centres, 1) &&
         near(moments.fit_gaussian(dim).means(), centres, 1));
}

void accumulators_streams_and_clusters_agree() {
  const double values[] = {0, 0, 3};
  const auto first = tercet::row_major(values, 2, 1), second = tercet::row_major(values + 2, 1, 1);
  auto moments = tercet::Moments::empty(1), other = tercet::Moments::empty(1);
  moments.add(first);
  other.add(second);
  moments.merge(tercet::Moments::load(other.save()));
  EXPECT(moments.rows() == 3 && near(moments.mean(), {1}) && near(moments.covariance(), {3}));
  EXPECT(near(moments.third_cumulant().packed(), {9}));

  const tercet::Stream stream(1, [&](int64_t block) {
    return block < 2 ? std::optional(block ? second : first) : std::nullopt;
  });
  EXPECT(near(tercet::third_cumulant(stream).packed(), {9}));
  const tercet::Cluster cluster(1, [&](auto request) {
    return std::vector{tercet::answer(first, request), tercet::answer(second, request)};
  });
  EXPECT(near(tercet::third_cumulant(cluster).packed(), {9}));
}

void exceptions_cross_callbacks() {
  const double values[] = {0, 1, 2, 3, 4, NAN};
  const auto rows = tercet::row_major(values, 5, 1);
  const tercet::Stream broken(1, [](int64_t) -> tercet::Samples { throw 1; });
  const tercet::Cluster unreachable(1, [](auto) -> std::vector<tercet::Bytes> { throw 2; });
  const tercet::Cluster nested(
      1, [&](auto request) { return std::vector(1, tercet::answer(broken, request)); });
  EXPECT(thrown<int>([&] { tercet::third_cumulant(broken); }) == 1);
  EXPECT(thrown<int>([&] { tercet::third_cumulant(unreachable); }) == 2);
  EXPECT(thrown<int>([&] { tercet::third_cumulant(nested); }) == 1);

  tercet::Options options;
  options.on_progress([](double, const char *) -> bool { throw 3; });
  tercet::Options moved = std::move(options);
  EXPECT(thrown<int>([&] { tercet::third_cumulant(rows, moved); }) == 3);
  moved.on_progress([](double, const char *) { return true; });
  THROWS(TERCET_CANCELLED, tercet::third_cumulant(rows, moved));
  moved.on_progress({});
  EXPECT(near(tercet::third_cumulant(rows, moved).packed(), {0}));

  auto error =
      thrown<tercet::Error>([&] { tercet::third_cumulant(tercet::row_major(values, 3, 2)); });
  EXPECT(error.status == TERCET_NOT_FINITE && error.row == 2 && error.column == 1 &&
         !error.residual);
  EXPECT(std::string(error.what()).find("row 2") != std::string::npos);
}

}  // namespace

int main() {
  static_assert(std::is_nothrow_move_constructible_v<Mixture> &&
                !std::is_copy_constructible_v<Mixture>);
  tercet::check_version();
  tensors_keep_their_entries();
  arrays_of_the_wrong_length_are_refused();
  decompositions_give_terms_and_diagnostics();
  mixtures_score_rows_of_every_type();
  accumulators_streams_and_clusters_agree();
  exceptions_cross_callbacks();
  options_reach_the_fit();
  blind_and_moment_fits_recover_the_centres();
}
