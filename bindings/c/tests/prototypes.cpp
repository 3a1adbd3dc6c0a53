// Holds the Fortran module to the header, without trusting the script that translates it.
// fortran.h is what gfortran takes the module to declare, with fortran_ in place of tercet_.
// compared.h has SAME(name) for each function of the ABI, and FIELD(type, name) for each field.
#include <tercet.h>

#include <cstddef>
#include <type_traits>

#include "fortran.h"

// How a value is passed. Fortran's c_ptr does not say what it points to.
template <class T> struct Passed {
  using As = T;
};
template <class T> struct Passed<T *> {
  using As = void *;
};
template <> struct Passed<const double *> {
  using As = const double *;
};
template <> struct Passed<double *> {
  using As = double *;
};
template <> struct Passed<const int32_t *> {
  using As = const int32_t *;
};
template <> struct Passed<int32_t *> {
  using As = int32_t *;
};
template <> struct Passed<int64_t *> {
  using As = int64_t *;
};
template <> struct Passed<fortran_samples> {
  using As = tercet_samples;
};

template <class Result, class... Arguments>
auto passing(Result (*)(Arguments...)) ->
    typename Passed<Result>::As (*)(typename Passed<Arguments>::As...);

#define SAME(name) \
  static_assert(   \
      std::is_same_v<decltype(passing(tercet_##name)), decltype(passing(fortran_##name))>);
#define FIELD(type, name)                                                          \
  static_assert(offsetof(tercet_##type, name) == offsetof(fortran_##type, name) && \
                sizeof(tercet_##type::name) == sizeof(fortran_##type::name) &&     \
                sizeof(tercet_##type) == sizeof(fortran_##type));

#include "compared.h"
