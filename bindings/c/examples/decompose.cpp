// Recovers 14 vectors in 10 dimensions from the sum of their cubes, without being told how many.
//
//   c++ -std=c++17 decompose.cpp $(pkg-config --cflags --libs tercet)
#include <iostream>
#include <random>

#include <tercet.hpp>

int main() try {
  constexpr int dim = 10, rank = 14;
  std::mt19937 random;
  std::normal_distribution<double> normal;
  tercet::Vector truth(rank * dim);
  for (double &entry : truth) entry = normal(random);

  const auto tensor = tercet::Tensor::from_components(truth, dim);
  const auto found = tercet::decompose(tensor, 0, {{"tolerance", 1e-10}});

  std::cout << "rank: " << found.rank() << '\n'
            << "verdict: " << found.text("verdict") << '\n'
            << "residual: " << found.real("residual") << '\n'
            << "largest error: "
            << tercet::match_components(found.components(), truth, dim).distance << '\n';
} catch (const tercet::Error &error) {
  std::cerr << "decompose: " << error.what() << '\n';
  return 1;
}
