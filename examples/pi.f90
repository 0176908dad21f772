! Pi from six billion points, and then as an integral.
program pi
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use mcpi
  implicit none
  type(mcpi_client) :: client
  type(mcpi_model) :: model
  type(mcpi_estimate) :: estimate
  character(256) :: server

  call get_command_argument(1, server)
  call client%connect(server=server, local=server == "")

  call client%run(estimate, samples=6000000000_int64, seed=42_int64)
  print "(a, i0, a, i0)", "hits ", estimate%hits, " of ", estimate%samples
  call show(estimate%results(1))

  call model%define("out integral = 4 / (1 + x^2)")
  call model%over("x = 0:1")
  call client%run(estimate, model, sampler="sobol", tolerance=1e-7_real64, seed=42_int64)
  call show(estimate%results(1))

  call model%free()
  call client%free()

contains

  subroutine show(result)
    type(mcpi_result), intent(in) :: result

    print "(a, 1x, f0.8, a, f0.8, a, f0.8, a)", result%name, result%value, " in [", result%lower, ", ", &
      result%upper, "]"
  end subroutine
end program
