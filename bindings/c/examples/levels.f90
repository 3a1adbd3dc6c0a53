! A level detector. It finds how many levels a noisy trace steps between and where they lie, and
! then reads the trace frame by frame.
!
!   gfortran $(pkg-config --variable=fortran_source tercet) levels.f90 $(pkg-config --libs tercet)
program levels
  use tercet
  implicit none

  integer(c_int64_t), parameter :: length = 51200, frame = 256
  real(c_float), parameter :: true_levels(0:3) = [-1.5, 0.0, 1.0, 3.0], noise = 0.15
  real(c_float), target :: trace(length)
  integer(c_int32_t) :: states(length), labels(length)
  real(c_double), allocatable :: found(:), shares(:)
  type(c_ptr) :: fit = c_null_ptr
  integer(c_int64_t) :: total, at

  call record()

  ! A count of 0 lets the library choose it. The levels come in rising order.
  call check(tercet_fit_gaussian(tercet_rows(trace), 0_c_int64_t, c_null_ptr, fit))
  total = tercet_mixture_count(fit)
  allocate (found(total), shares(total))
  call check(tercet_mixture_means(fit, found, total))
  call check(tercet_mixture_weights(fit, shares, total))

  do at = 1, length, frame
    call check(tercet_frame_labels(fit, tercet_rows(trace(at:at + frame - 1)), labels(at:), frame))
  end do
  call tercet_mixture_free(fit)

  print "(a, i0)", "levels: ", total
  print "(a, f7.3, a, f6.3)", ("level", found(at), "  share", shares(at), at = 1, total)
  print "(a, i0, a, i0)", "misread: ", count(labels /= states), " of ", length
  deallocate (found, shares)

contains

  ! The trace stays at a level for 100 samples on average.
  subroutine record()
    real(c_float) :: u(4)
    integer(c_int64_t) :: i
    integer :: state, seeds
    call random_seed(size=seeds)
    call random_seed(put=[(state, state = 1, seeds)])
    state = 0
    do i = 1, length
      call random_number(u)
      if (u(1) < 0.01) state = int(4 * u(2))
      states(i) = state
      trace(i) = true_levels(state) + noise * sqrt(-2 * log(1 - u(3))) * cos(8 * atan(1.0) * u(4))
    end do
  end subroutine

  subroutine check(status)
    integer(c_int32_t), intent(in) :: status
    if (status == TERCET_OK) return
    print "(2a)", "levels: ", tercet_message()
    stop 1
  end subroutine

end program
