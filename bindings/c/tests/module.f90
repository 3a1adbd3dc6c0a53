! The Fortran module: sections of every type, strings, callbacks, and a host that traps.
module callbacks
  use tercet
  implicit none
  real(c_double), target :: blocks(2, 3) = reshape([0, 0, 0, 0, 3, 3], [2, 3])
  integer :: reports = 0
contains
  integer(c_int32_t) function next_block(context, block, out) bind(c)
    type(c_ptr), value :: context
    integer(c_int64_t), value :: block
    type(tercet_samples), intent(inout) :: out
    next_block = TERCET_STREAM_FAILED
    if (c_associated(context)) return
    next_block = merge(TERCET_STREAM_BLOCK, TERCET_STREAM_END, block < 3)
    if (block < 3) out = tercet_rows(blocks(:, block + 1))
  end function

  integer(c_int32_t) function cancel(context, share, stage) bind(c)
    type(c_ptr), value :: context
    real(c_double), value :: share
    character(kind=c_char), intent(in) :: stage(*)
    cancel = 1
    if (c_associated(context) .or. share > 1 .or. stage(1) == c_null_char) return
    reports = reports + 1
  end function
end module

program module_test
  use, intrinsic :: ieee_arithmetic
  use callbacks
  implicit none
  integer, parameter :: i8 = c_int64_t
  real(c_double), parameter :: centres(2, 3) = reshape([0, 0, 20, 0, 0, 40], [2, 3])
  type(c_ptr) :: model = c_null_ptr

  call ok(tercet_check_version(TERCET_VERSION_NUMBER_CONSTANT))
  call ok(tercet_mixture_new([1d0, 1d0, 2d0], centres, [1d0, 0d0, 0d0, 1d0], 2_i8, 3_i8, model))
  call sections_of_every_type_are_read_in_place()
  call series_and_weights_are_read()
  call failures_count_from_one()
  call callbacks_are_called()
  call a_fit_takes_options_and_gives_diagnostics()
  call tercet_mixture_free(model)

contains

  subroutine expect(holds, claim)
    logical, intent(in) :: holds
    character(*), intent(in) :: claim
    if (holds) return
    print *, "not so: ", claim
    stop 1
  end subroutine

  subroutine ok(status)
    integer(c_int32_t), intent(in) :: status
    call expect(status == TERCET_OK, tercet_message())
  end subroutine

  subroutine expect_labels(samples, wanted, claim)
    type(tercet_samples), intent(in) :: samples
    integer, intent(in) :: wanted(:)
    character(*), intent(in) :: claim
    integer(c_int32_t) :: labels(size(wanted))
    real(c_double) :: denoised(size(wanted), 2)
    call expect(samples%rows == size(wanted), claim)
    call ok(tercet_frame_labels(model, samples, labels, samples%rows))
    call ok(tercet_frame_denoise(model, samples, TERCET_COLUMN_MAJOR, denoised, 2 * samples%rows))
    call expect(all(labels == wanted), claim)
    call expect(all(abs(denoised - transpose(centres(:, labels + 1))) < 1d-9), claim)
  end subroutine

  subroutine sections_of_every_type_are_read_in_place()
    real(c_double), target :: f64(4, 3), interleaved(2, 3)
    real(c_float), target :: f32(4, 3)
    integer(c_int16_t), target :: i16(4, 3)
    integer(c_int32_t), target :: i32(-1:2, 0:2)
    complex(c_double_complex), target :: c64(3)
    complex(c_float_complex), target :: c32(3)
    i16 = reshape(int([0, 20, 0, 20, 99, 99, 99, 99, 0, 0, 40, 0], c_int16_t), [4, 3])
    i32 = i16
    f32 = i16
    f64 = i16
    interleaved = centres
    c64 = cmplx(centres(1, :), centres(2, :), c_double)
    c32 = cmplx(c64, kind=c_float)
    call expect_labels(tercet_rows(f64(:, 1:3:2)), [0, 1, 2, 1], "every other column")
    call expect_labels(tercet_rows(f32(1:3, 1:3:2)), [0, 1, 2], "a leading dimension")
    call expect_labels(tercet_rows(i16(4:1:-1, 1:3:2)), [1, 2, 1, 0], "reversed rows")
    call expect_labels(tercet_rows(i32(-1:2:2, 0:2:2)), [0, 2], "other bounds")
    call expect_labels(tercet_rows(f64(3:3, 1:3:2)), [2], "one row")
    call expect_labels(tercet_rows(f64(1:0, 1:2)), [integer ::], "no rows")
    call expect_labels(tercet_transposed(tercet_rows(interleaved)), [0, 1, 2], "interleaved")
    call expect_labels(tercet_rows(c64(3:1:-1)), [2, 1, 0], "double complex")
    call expect_labels(tercet_rows(c32(1:3:2)), [0, 2], "complex")
  end subroutine

  subroutine expect_cumulant(samples, wanted)
    type(tercet_samples), intent(in) :: samples
    real(c_double), intent(in) :: wanted
    type(c_ptr) :: tensor
    real(c_double) :: found
    call ok(tercet_third_cumulant(samples, c_null_ptr, tensor))
    call ok(tercet_tensor_get(tensor, 0_i8, 0_i8, 0_i8, found))
    call tercet_tensor_free(tensor)
    call expect(abs(found - wanted) < 1d-12, "the cumulant")
  end subroutine

  subroutine series_and_weights_are_read()
    integer(c_int16_t), target :: i16(5) = int([0, 7, 0, 7, 3], c_int16_t)
    integer(c_int32_t), target :: i32(3) = [3, 0, 0]
    real(c_float), target :: f32(2) = [0, 3]
    real(c_double), target :: weights(2) = [2, 1]
    type(tercet_samples) :: weighted
    call expect_cumulant(tercet_rows(i16(1:5:2)), 9d0)
    call expect_cumulant(tercet_rows(i32), 9d0)
    weighted = tercet_rows(f32)
    weighted%weights = c_loc(weights)
    call expect_cumulant(weighted, 9d0)
  end subroutine

  subroutine failures_count_from_one()
    real(c_double), target :: x(4, 2)
    type(c_ptr) :: tensor
    integer(c_int32_t) :: status
    x = 0
    x(3, 2) = ieee_value(1d0, ieee_positive_inf)
    status = tercet_third_cumulant(tercet_rows(x), c_null_ptr, tensor)
    call expect(tercet_string(tercet_status_name(status)) == "not_finite", "the status")
    call expect(index(tercet_message(), "row 3") > 0, tercet_message())
    call expect(tercet_string(c_null_ptr) == "", "a null string is empty")
    call ok(tercet_frame_log_densities(model, tercet_rows(x(3:3, :)), x, 1_i8))
  end subroutine

  subroutine callbacks_are_called()
    procedure(tercet_stream_next), pointer :: next
    procedure(tercet_progress), pointer :: progress
    type(tercet_stream), target :: stream
    type(c_ptr) :: options, tensor
    integer(c_int32_t) :: status
    ! The pointers have the compiler hold the callbacks to their interfaces.
    next => next_block
    progress => cancel
    stream = tercet_stream(c_null_ptr, c_funloc(next))
    call expect_cumulant(tercet_samples_stream(stream, 1_i8), 3.6d0)
    call ok(tercet_options_new(options))
    call ok(tercet_options_set_progress(options, c_funloc(progress), c_null_ptr))
    status = tercet_third_cumulant(tercet_rows(blocks(1, :)), options, tensor)
    call expect(status == TERCET_CANCELLED .and. reports == 1, "the first report cancels")
    call tercet_options_free(options)
  end subroutine

  subroutine a_fit_takes_options_and_gives_diagnostics()
    integer(i8), parameter :: rows = 2000
    real(c_double), target, save :: x(rows, 2)
    real(c_double) :: means(2, 3)
    integer(c_int32_t), save :: labels(rows)
    character(20) :: padded = "criterion"
    type(c_ptr) :: options, fit, paired, text, table
    type(tercet_diagnostic), pointer :: diagnostics(:)
    integer(i8) :: length, i
    call ok(tercet_options_new(options))
    call ok(tercet_set(options, "seed", 2_i8**40))
    call ok(tercet_set(options, "max_count", 5))
    call ok(tercet_set(options, "time_limit", 1e3))
    call ok(tercet_set(options, "time_limit", 1d3))
    call ok(tercet_set(options, padded, "bic   "))
    call expect(tercet_set(options, "threads", -1) == TERCET_INVALID_OPTION, "a bad option")
    call ok(tercet_mixture_simulate(model, rows, options, TERCET_COLUMN_MAJOR, x, 2 * rows, &
                                    labels, rows))
    call ok(tercet_fit_gaussian(tercet_rows(x), 0_i8, options, fit))
    call ok(tercet_mixture_reorder(fit, centres, 2_i8, 3_i8, paired))
    call ok(tercet_mixture_means(paired, means, 6_i8))
    call expect(all(abs(means - centres) < 0.25), "the means")
    call ok(tercet_mixture_get_text(fit, tercet_name("stop_reason"), text))
    call expect(tercet_string(text) == "converged", "the stop reason")
    call ok(tercet_mixture_diagnostics(fit, table, length))
    call c_f_pointer(table, diagnostics, [length])
    do i = 1, length
      if (tercet_string(diagnostics(i)%name) == "stop_reason") exit
    end do
    call expect(i <= length, "the diagnostics hold the stop reason")
    call expect(diagnostics(i)%type == TERCET_VALUE_TEXT, "it is a text")
    call tercet_mixture_free(paired)
    call tercet_mixture_free(fit)
    call tercet_options_free(options)
  end subroutine

end program
