// Part of tercet.hpp: errors, borrowed arrays, and the ownership of handles.
#ifndef TERCET_BASE_HPP
#define TERCET_BASE_HPP

#include <cmath>
#include <exception>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "../tercet.h"

namespace tercet {

using Samples = tercet_samples;
using Vector = std::vector<double>;
using Bytes = std::vector<unsigned char>;

enum class Order : int32_t { row_major = TERCET_ROW_MAJOR, column_major = TERCET_COLUMN_MAJOR };

struct Error : std::runtime_error {
  Error(tercet_status kind, const std::string &cause) : std::runtime_error(cause), status(kind) {}

  tercet_status status;
  /// Where the failure lies, or -1.
  int64_t row = -1, column = -1, slice = -1;
  /// The best residual that was reached, if a tolerance was missed.
  std::optional<double> residual;
};

/// Borrows an array: any contiguous container, a list in braces, or {pointer, length}.
template <class T> struct Span {
  template <class Size, class = std::enable_if_t<std::is_integral_v<Size>>>
  Span(T *first, Size length) : data(first), size(static_cast<int64_t>(length)) {}
  template <class Container, class = decltype(std::data(std::declval<Container &>()))>
  Span(Container &&all) : Span(std::data(all), std::size(all)) {}
  Span(std::initializer_list<std::remove_const_t<T>> list) : Span(list.begin(), list.size()) {}

  T *data;
  int64_t size;
};

namespace detail {

/// An exception must not pass through the library, so it waits here for the call to return.
inline thread_local std::exception_ptr waiting;

template <class Body> int32_t contain(int32_t failure, Body body) noexcept {
  try {
    return body();
  } catch (...) {
    waiting = std::current_exception();
    return failure;
  }
}

inline void rethrow_waiting() {
  if (waiting) std::rethrow_exception(std::exchange(waiting, nullptr));
}

}  // namespace detail

/// Throws unless the status is TERCET_OK.
inline void check(tercet_status status) {
  if (status == TERCET_OK) return;
  if (status == TERCET_CANCELLED || status == TERCET_SOURCE_FAILED) detail::rethrow_waiting();
  Error error(status, tercet_last_error());
  error.row = tercet_last_error_row();
  error.column = tercet_last_error_column();
  error.slice = tercet_last_error_slice();
  if (double residual = tercet_last_error_residual(); !std::isnan(residual))
    error.residual = residual;
  throw error;
}

/// Throws unless the running library has all that this header declares.
inline void check_version() { check(tercet_check_version(TERCET_VERSION_NUMBER)); }

namespace detail {

template <class T> struct Element;
template <> struct Element<double> : std::integral_constant<int32_t, TERCET_F64> {};
template <> struct Element<float> : std::integral_constant<int32_t, TERCET_F32> {};
template <> struct Element<int16_t> : std::integral_constant<int32_t, TERCET_I16> {};
template <> struct Element<int32_t> : std::integral_constant<int32_t, TERCET_I32> {};

inline void require(bool holds, const char *cause) {
  if (!holds) throw Error(TERCET_INVALID_ARGUMENT, cause);
}

inline int64_t vectors_in(Span<const double> set, int64_t dim) {
  require(dim > 0 && set.size % dim == 0, "the array does not hold whole vectors of length `dim`");
  return set.size / dim;
}

/// The number of rows comes from the caller, so the product is checked before it is allocated.
template <class T> std::vector<T> table(int64_t rows, int64_t cols) {
  require(rows >= 0 && (cols <= 0 || rows <= INT64_MAX / cols), "`rows` is negative or too large");
  return std::vector<T>(cols > 0 ? static_cast<size_t>(rows * cols) : 0);
}

/// Calls make(arguments..., &out) and returns `out`.
template <class T, class Make, class... Arguments> T given(Make make, Arguments... arguments) {
  T out{};
  check(make(arguments..., &out));
  return out;
}

/// Calls write(arguments..., out, capacity) on a new table and returns that.
template <class T = double, class Write, class... Arguments>
std::vector<T> written(int64_t rows, int64_t cols, Write write, Arguments... arguments) {
  std::vector<T> out = table<T>(rows, cols);
  check(write(arguments..., out.data(), static_cast<int64_t>(out.size())));
  return out;
}

template <class T, void (*Free)(T *)> class Handle {
 public:
  /// Takes over a handle that the C interface made.
  explicit Handle(T *handle) noexcept : handle_(handle) {}
  T *get() const noexcept { return handle_.get(); }

 private:
  struct Release {
    void operator()(T *handle) const noexcept { Free(handle); }
  };
  std::unique_ptr<T, Release> handle_;
};

template <class Result, class Make, class... Arguments>
Result made(Make make, Arguments... arguments) {
  return Result(given<decltype(std::declval<Result>().get())>(make, arguments...));
}

template <class Make, class... Arguments> Bytes bytes(Make make, Arguments... arguments) {
  auto owner = made<Handle<tercet_bytes, tercet_bytes_free>>(make, arguments...);
  auto first = static_cast<const unsigned char *>(tercet_bytes_data(owner.get()));
  return Bytes(first, first + tercet_bytes_size(owner.get()));
}

/// What the types that can be saved share.
template <class Self, class T, void (*Free)(T *), auto Dim, auto Save, auto Load>
struct Stored : Handle<T, Free> {
  using Handle<T, Free>::Handle;
  int64_t dim() const { return Dim(this->get()); }
  Bytes save() const { return bytes(Save, this->get()); }
  static Self load(Span<const unsigned char> saved) {
    return made<Self>(Load, saved.data, saved.size);
  }
};

/// The diagnostics of a result, by name.
template <class Self, auto Int, auto Real, auto Text, auto Reals> struct Diagnosed {
  int64_t integer(const char *name) const { return given<int64_t>(Int, handle(), name); }
  double real(const char *name) const { return given<double>(Real, handle(), name); }
  std::string text(const char *name) const { return given<const char *>(Text, handle(), name); }
  Vector reals(const char *name) const {
    const double *first = nullptr;
    int64_t length = given<int64_t>(Reals, handle(), name, &first);
    return Vector(first, first + length);
  }

 private:
  auto handle() const { return static_cast<const Self *>(this)->get(); }
};

}  // namespace detail

}  // namespace tercet

#endif  // TERCET_BASE_HPP
