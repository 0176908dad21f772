! The Fortran module against a server. tests/e2e/test_languages.py gives it the address and a token.
module listeners
  use mcpi
  implicit none
contains
  subroutine cancel_once_begun(estimate, cancel)
    type(mcpi_estimate), intent(in) :: estimate
    logical, intent(inout) :: cancel

    cancel = estimate%samples > 0 .and. estimate%stop_reason == mcpi_running
  end subroutine

  subroutine cancel_the_pilot(estimate, cancel)
    type(mcpi_estimate), intent(in) :: estimate
    logical, intent(inout) :: cancel

    cancel = estimate%pilot_running
  end subroutine
end module

program module_test
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use listeners
  implicit none
  type(mcpi_client) :: client
  type(mcpi_model) :: model
  type(mcpi_estimate) :: first, second
  character(64) :: server, token
  real(real64) :: table(4) = [1, 2, 3, 4]
  real(real64) :: matrix(2, 3) = reshape([1, 2, 3, 4, 5, 6], [2, 3])
  real(real64), allocatable :: rows(:, :)
  integer :: stat

  call get_command_argument(1, server)
  call get_command_argument(2, token)
  call client%connect(server, tls_ca="absent.pem", stat=stat)
  if (stat /= mcpi_bad_input .or. index(mcpi_last_error(), "absent.pem") == 0) error stop "tls_ca"
  call client%connect(server, tls=.true., token=token)
  call client%run(first, stat=stat)
  if (stat /= mcpi_unavailable) error stop "tls"
  call client%connect(server, token=token, retry_seconds=0.0_real64)

  call client%run(first, samples=65536_int64, seed=42_int64)
  call client%run(second, samples=1000000_int64, state=first%state)
  if (first%hits /= 51407 .or. second%hits /= 785902 .or. second%seed /= 42) error stop "state"

  call client%run(first, samples=65536_int64, seed=42_int64, confidence=0.5_real64)
  call client%run(second, samples=65536_int64, seed=42_int64, confidence=0.5_real64, anytime=.true.)
  if (first%results(1)%upper - first%results(1)%value > first%results(1)%standard_error) error stop "confidence"
  if (second%results(1)%upper <= first%results(1)%upper) error stop "anytime"

  call client%run(first, samples=5_int64, sampler="sobol", replicates=20, seed=0_int64)
  if (first%samples /= 20 .or. first%seed /= 0) error stop "replicates"
  call client%run(first, seconds=0.05_real64)
  if (first%stop_reason /= mcpi_stop_time) error stop "seconds"
  call client%run(first, samples=10_int64**18, on_progress=cancel_once_begun)
  if (first%stop_reason /= mcpi_stop_cancelled) error stop "on_progress"
  call client%run(first, device=mcpi_device_gpu, stat=stat)
  if (stat /= mcpi_no_device) error stop "device"
  call client%run(first, device=mcpi_device_opencl, stat=stat)
  if (stat /= mcpi_no_device .or. index(mcpi_last_error(), "OpenCL") == 0) error stop "opencl"

  call model%define("param a = 0; param y[]; out total = a + y[2]; out tiny = 1 + 1e-9 * x > 1")
  call model%over("x = 0:1")
  call model%set("a", 10.0_real64)
  call model%data("y", table(1:4:2))
  call client%run(first, model, samples=1000_int64, relative_tolerance=0.1_real64, single_precision=.true.)
  if (first%results(1)%name /= "total" .or. first%results(1)%value /= 13) error stop "settings and data"
  if (first%results(2)%value /= 0 .or. .not. first%results(2)%tolerance_missed) error stop "single_precision"
  if (first%warnings(1)%result /= "tiny" .or. len(first%warnings(1)%message) == 0) error stop "warnings"

  call model%define("param m[,]; out same = m; out corner = m[2, 1]")
  call model%data("m", matrix)
  call client%run(first, model)
  if (first%results(7)%value /= matrix(2, 1)) error stop "a matrix"
  if (any(reshape(first%results(1:6)%value, [2, 3], order=[2, 1]) /= matrix)) error stop "a matrix of results"

  call model%define("out u = uniform(0, 1); out two = 2")
  call client%run(first, model, samples=100000_int64, seed=3_int64)
  call client%sample(rows, model, samples=100000_int64, seed=3_int64)
  if (any(shape(rows) /= [2, 100000]) .or. any(rows(2, :) /= 2)) error stop "the shape of the rows"
  if (abs(sum(rows(1, :))/100000 - first%results(1)%value) > 1e-12) error stop "the mean of the rows"

  call model%define("out u = uniform(0, 1); report shape = histogram(u, 2, 0.1, 0.7)")
  call client%run(first, model, seed=1_int64, distribution=.true.)
  if (size(first%histograms) /= 2 .or. first%pilot_samples == 0) error stop "distribution"
  associate (shape => first%histograms(1))
    if (shape%name /= "shape" .or. shape%variable /= "u" .or. shape%integral) error stop "a histogram"
    if (any(abs(shape%edges - [0.1, 0.4, 0.7]) > 1e-6)) error stop "edges"
    if (any(abs(shape%bins%value - [0.3, 0.3]) > 0.01)) error stop "bins"
    if (abs(shape%below%value - 0.1) > 0.01 .or. abs(shape%above%value - 0.3) > 0.01) error stop "outside"
  end associate

  call model%define("u = uniform(0, 1); log_weight(log(u)); u")
  call client%run(first, model, seed=1_int64)
  if (abs(first%effective_samples/first%samples - 0.75) > 0.01) error stop "effective_samples"

  if (allocated(first%adaptation)) error stop "an adaptation that was not asked for"
  call model%define("normal(0, 1) > 5")
  call client%run(first, model, samples=65536_int64, seed=1_int64, adapt=.true.)
  if (.not. allocated(first%adaptation) .or. first%pilot_seconds <= 0) error stop "adapt"
  if (.not. (any(first%adaptation%changes == "shift") .and. first%adaptation%settled)) error stop "adaptation"
  if (abs(first%results(1)%value/2.8665157e-7_real64 - 1) > 0.05) error stop "an adapted result"

  if (size(first%derivatives) /= 0 .or. size(first%sensitivities) /= 0) error stop "what was not asked for"
  call model%define("param a = 0; param b = 2; z = normal(a, 1); out y = b * z; out p = z > 0")
  call client%run(first, model, seed=1_int64, derivatives="b, a", second_derivatives="a")
  if (size(first%derivatives) /= 6) error stop "derivatives"
  if (first%derivatives(2)%method /= mcpi_method_pathwise) error stop "a pathwise derivative"
  if (size(first%derivatives(6)%params) /= 2) error stop "second_derivatives"
  associate (jump => first%derivatives(5))
    if (jump%of /= "p" .or. any(jump%params /= ["a"])) error stop "the names of a derivative"
    if (jump%method /= mcpi_method_differences) error stop "differences"
    if (jump%bias <= 0 .or. jump%step <= jump%bias) error stop "a step"
    if (abs(first%results(jump%result)%value - 0.398942) > 0.01) error stop "the value of a derivative"
  end associate
  call model%define("param a = 1; (a > 1) + normal(0, 1)")
  call client%run(first, model, samples=65536_int64, seed=1_int64, derivatives="all")
  if (.not. any(first%warnings%code == mcpi_warning_no_derivative)) error stop "no derivative"

  call model%define("a = normal(1, 1); b = normal(0, 1); out y = a * b")
  call client%run(first, model, seed=1_int64, sensitivity=.true.)
  if (first%sensitivities(2)%of /= "y" .or. first%sensitivities(2)%input /= "b") error stop "sensitivity"
  if (any(abs(first%results(first%sensitivities%first)%value - [0.0, 0.5]) > 0.02)) error stop "first"
  if (any(abs(first%results(first%sensitivities%total)%value - [0.5, 1.0]) > 0.02)) error stop "total"

  call model%define("y = normal(0, 1); for i in 1:300000 { y = sin(y) }; report m = quantile(y, 0.999)")
  call client%run(first, model, on_progress=cancel_the_pilot, pilot_updates=.true.)
  if (.not. first%pilot_running .or. size(first%results) /= 0) error stop "pilot_updates"

  call model%free()
  call client%free()
  print "(a)", "passed"
end program
