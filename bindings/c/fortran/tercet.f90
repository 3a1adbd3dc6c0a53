! Tercet for Fortran 2003: every declaration of tercet.h, and helpers for arrays and strings.
! Compile this file with the program, and link with -ltercet.
!
! - Handles are type(c_ptr), and c_null_ptr stands for the default options. Sizes are c_int64_t.
! - A set of vectors has one in each column: means(dim, count), components(dim, rank).
! - With TERCET_COLUMN_MAJOR a per-row output is out(rows, n); with TERCET_ROW_MAJOR, out(n, rows).
! - Labels and indices count from 0, as in C. Only tercet_message counts from 1.
! - A constant that is spelt like a type or function ends in _CONSTANT: TERCET_STREAM_CONSTANT,
!   TERCET_CLUSTER_CONSTANT and TERCET_VERSION_NUMBER_CONSTANT.
module tercet
  use, intrinsic :: iso_c_binding
  implicit none

  include "tercet_interfaces.inc"

  ! Describes x(rows, cols), a series x(rows), or a complex series as the columns I and Q.
  ! Nothing is copied, so x needs the TARGET attribute and must outlive the description. It may be
  ! a section with any strides, such as x(1:n, :), but not an expression or a vector subscript.
  interface tercet_rows
    module procedure matrix_f64, matrix_f32, matrix_i16, matrix_i32
    module procedure series_f64, series_f32, series_i16, series_i32, series_c64, series_c32
  end interface

  ! Sets an option: status = tercet_set(options, "seed", 7).
  interface tercet_set
    module procedure set_i32, set_i64, set_f32, set_f64, set_text
  end interface

  private :: matrix_f64, matrix_f32, matrix_i16, matrix_i32
  private :: series_f64, series_f32, series_i16, series_i32, series_c64, series_c32
  private :: set_i32, set_i64, set_f32, set_f64, set_text, locate, described, second

contains

  ! Makes a description of x(cols, rows), such as interleaved channels, from tercet_rows(x).
  pure function tercet_transposed(samples) result(turned)
    type(tercet_samples), intent(in) :: samples
    type(tercet_samples) :: turned
    turned = samples
    turned%rows = samples%cols
    turned%cols = samples%rows
    turned%row_stride = samples%col_stride
    turned%col_stride = samples%row_stride
  end function

  ! A name as C wants it: without trailing blanks, and ended by a null.
  pure function tercet_name(text) result(name)
    character(*), intent(in) :: text
    character(len_trim(text) + 1, c_char) :: name
    name = trim(text) // c_null_char
  end function

  ! A copy of a string that the library gave.
  function tercet_string(pointer) result(text)
    type(c_ptr), intent(in) :: pointer
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)
    integer :: i
    interface
      function strlen(string) bind(c)
        import
        type(c_ptr), value :: string
        integer(c_size_t) :: strlen
      end function
    end interface
    text = ""
    if (.not. c_associated(pointer)) return
    call c_f_pointer(pointer, letters, [strlen(pointer)])
    text = repeat(" ", size(letters))
    do i = 1, size(letters)
      text(i:i) = letters(i)
    end do
  end function

  ! The cause of this thread's last failure, with rows and columns counted from 1.
  function tercet_message() result(text)
    character(:), allocatable :: text
    text = tercet_string(tercet_last_error_from(1_c_int32_t))
  end function

  integer(c_int32_t) function set_i32(options, name, value)
    type(c_ptr), intent(in) :: options
    character(*), intent(in) :: name
    integer(c_int32_t), intent(in) :: value
    set_i32 = tercet_options_set_int(options, tercet_name(name), int(value, c_int64_t))
  end function

  integer(c_int32_t) function set_i64(options, name, value)
    type(c_ptr), intent(in) :: options
    character(*), intent(in) :: name
    integer(c_int64_t), intent(in) :: value
    set_i64 = tercet_options_set_int(options, tercet_name(name), value)
  end function

  integer(c_int32_t) function set_f32(options, name, value)
    type(c_ptr), intent(in) :: options
    character(*), intent(in) :: name
    real(c_float), intent(in) :: value
    set_f32 = tercet_options_set_real(options, tercet_name(name), real(value, c_double))
  end function

  integer(c_int32_t) function set_f64(options, name, value)
    type(c_ptr), intent(in) :: options
    character(*), intent(in) :: name
    real(c_double), intent(in) :: value
    set_f64 = tercet_options_set_real(options, tercet_name(name), value)
  end function

  integer(c_int32_t) function set_text(options, name, value)
    type(c_ptr), intent(in) :: options
    character(*), intent(in) :: name
    character(*), intent(in) :: value
    set_text = tercet_options_set_text(options, tercet_name(name), tercet_name(value))
  end function

  ! Rows of the given shape, at no address yet.
  function described(element, rows, cols) result(samples)
    integer(c_int32_t), intent(in) :: element
    integer(c_int64_t), intent(in) :: rows, cols
    type(tercet_samples) :: samples
    samples = tercet_samples_column_major(c_null_ptr, element, rows, cols)
  end function

  ! The second index of an extent, if it has one.
  pure integer function second(extent)
    integer(c_int64_t), intent(in) :: extent
    second = int(min(extent, 2_c_int64_t))
  end function

  ! Fortran does not tell a section's strides, so they are taken from the addresses of its first
  ! element and of the neighbours below and beside it.
  subroutine locate(samples, bytes, first, below, beside)
    type(tercet_samples), intent(inout) :: samples
    integer, intent(in) :: bytes
    type(c_ptr), intent(in) :: first, below
    type(c_ptr), intent(in), optional :: beside
    integer(c_intptr_t) :: origin
    origin = transfer(first, origin)
    samples%data = first
    samples%row_stride = (transfer(below, origin) - origin) / bytes
    samples%col_stride = 1
    if (present(beside)) samples%col_stride = (transfer(beside, origin) - origin) / bytes
  end subroutine

  type(tercet_samples) function matrix_f64(x) result(s)
    real(c_double), intent(in), target :: x(:, :)
    s = described(TERCET_F64, size(x, 1, c_int64_t), size(x, 2, c_int64_t))
    if (s%rows == 0 .or. s%cols == 0) return
    call locate(s, 8, c_loc(x(1, 1)), c_loc(x(second(s%rows), 1)), c_loc(x(1, second(s%cols))))
  end function

  type(tercet_samples) function matrix_f32(x) result(s)
    real(c_float), intent(in), target :: x(:, :)
    s = described(TERCET_F32, size(x, 1, c_int64_t), size(x, 2, c_int64_t))
    if (s%rows == 0 .or. s%cols == 0) return
    call locate(s, 4, c_loc(x(1, 1)), c_loc(x(second(s%rows), 1)), c_loc(x(1, second(s%cols))))
  end function

  type(tercet_samples) function matrix_i16(x) result(s)
    integer(c_int16_t), intent(in), target :: x(:, :)
    s = described(TERCET_I16, size(x, 1, c_int64_t), size(x, 2, c_int64_t))
    if (s%rows == 0 .or. s%cols == 0) return
    call locate(s, 2, c_loc(x(1, 1)), c_loc(x(second(s%rows), 1)), c_loc(x(1, second(s%cols))))
  end function

  type(tercet_samples) function matrix_i32(x) result(s)
    integer(c_int32_t), intent(in), target :: x(:, :)
    s = described(TERCET_I32, size(x, 1, c_int64_t), size(x, 2, c_int64_t))
    if (s%rows == 0 .or. s%cols == 0) return
    call locate(s, 4, c_loc(x(1, 1)), c_loc(x(second(s%rows), 1)), c_loc(x(1, second(s%cols))))
  end function

  type(tercet_samples) function series_f64(x) result(s)
    real(c_double), intent(in), target :: x(:)
    s = described(TERCET_F64, size(x, 1, c_int64_t), 1_c_int64_t)
    if (s%rows > 0) call locate(s, 8, c_loc(x(1)), c_loc(x(second(s%rows))))
  end function

  type(tercet_samples) function series_f32(x) result(s)
    real(c_float), intent(in), target :: x(:)
    s = described(TERCET_F32, size(x, 1, c_int64_t), 1_c_int64_t)
    if (s%rows > 0) call locate(s, 4, c_loc(x(1)), c_loc(x(second(s%rows))))
  end function

  type(tercet_samples) function series_i16(x) result(s)
    integer(c_int16_t), intent(in), target :: x(:)
    s = described(TERCET_I16, size(x, 1, c_int64_t), 1_c_int64_t)
    if (s%rows > 0) call locate(s, 2, c_loc(x(1)), c_loc(x(second(s%rows))))
  end function

  type(tercet_samples) function series_i32(x) result(s)
    integer(c_int32_t), intent(in), target :: x(:)
    s = described(TERCET_I32, size(x, 1, c_int64_t), 1_c_int64_t)
    if (s%rows > 0) call locate(s, 4, c_loc(x(1)), c_loc(x(second(s%rows))))
  end function

  type(tercet_samples) function series_c64(x) result(s)
    complex(c_double_complex), intent(in), target :: x(:)
    s = described(TERCET_F64, size(x, 1, c_int64_t), 2_c_int64_t)
    if (s%rows > 0) call locate(s, 8, c_loc(x(1)), c_loc(x(second(s%rows))))
  end function

  type(tercet_samples) function series_c32(x) result(s)
    complex(c_float_complex), intent(in), target :: x(:)
    s = described(TERCET_F32, size(x, 1, c_int64_t), 2_c_int64_t)
    if (s%rows > 0) call locate(s, 4, c_loc(x(1)), c_loc(x(second(s%rows))))
  end function

end module
