"""Who can run, and what each needs."""

from dataclasses import dataclass

SAMPLERS = ("philox", "sfc32", "mrg31k3p", "sobol", "lattice")
ADAPT = "mcpi adapt"
OPENCL = "mcpi OpenCL"
PYTHON = "mcpi from Python"
PSEUDO_RANDOM = ("mcpi philox", "mcpi sfc32")  # The faster of these stands for mcpi in a race.
KERNEL = "fused CUDA kernel"
COMPILERS = {"gpu": ("torch.compile", "JAX", "Numba CUDA", "Dr.Jit"), "cpu": ("Numba", "Dr.Jit")}
AUTODIFF = ("torch.compile autodiff", "JAX autodiff")


@dataclass(frozen=True)
class Contender:
    module: str  # In peers/.
    variant: str = ""  # For a module that serves several.
    package: str = ""  # It is skipped without this.
    plain_sampling: bool = True  # Its error falls as the root of the count.
    # It can miss part of a rare event. So its forms are chosen by their errors as well as their speed, and a
    # wrong answer is a finding about the method, which does not fail the run.
    fallible: bool = False
    server: str = ""  # The key of its own server, if that is not its device's.


CONTENDERS = {
    **{
        f"mcpi {name}": Contender("mcpi", name, plain_sampling=name not in ("sobol", "lattice"))
        for name in SAMPLERS
    },
    ADAPT: Contender("mcpi", "sobol", plain_sampling=False),
    OPENCL: Contender("mcpi", "philox", server="opencl"),
    PYTHON: Contender("python_client", package="grpc"),
    "fused cuRAND Philox": Contender("native", "philox"),
    "fused cuRAND XORWOW": Contender("native", "xorwow"),
    "cuRAND + CUB": Contender("native", "host"),
    "cuRAND Sobol + CUB": Contender("native", "host-sobol", plain_sampling=False),
    KERNEL: Contender("native", "kernel"),
    "C++ loop": Contender("native", "loop"),
    "Random123 loop": Contender("native", "random123"),
    "torch.compile": Contender("on_torch", package="torch"),
    "JAX": Contender("on_jax", package="jax"),
    "Numba": Contender("on_numba", package="numba"),
    "Numba CUDA": Contender("on_numba_cuda", package="numba_cuda"),
    "Dr.Jit": Contender("on_drjit", package="drjit"),
    AUTODIFF[0]: Contender("torch_derivatives", package="torch"),
    AUTODIFF[1]: Contender("jax_derivatives", package="jax"),
    "CuPy": Contender("on_cupy", package="cupy"),
    "NumPy": Contender("on_numpy"),
    "NumPy quantile": Contender("numpy_statistics", "quantile"),
    "NumPy histogram": Contender("numpy_statistics", "histogram"),
    "CuPy sort": Contender("cupy_statistics", "sort", package="cupy"),
    "CuPy histogram": Contender("cupy_statistics", "histogram", package="cupy"),
    "PyTorch sort": Contender("torch_statistics", "sort", package="torch"),
    "PyTorch topk": Contender("torch_statistics", "topk", package="torch"),
    "PyTorch histogram": Contender("torch_statistics", "histogram", package="torch"),
    "qmc_quad": Contender("on_scipy", package="scipy", plain_sampling=False),
    "sobol_indices": Contender("scipy_indices", package="scipy", plain_sampling=False),
    "sobol_indices + bootstrap": Contender(
        "scipy_indices", "bootstrap", package="scipy", plain_sampling=False
    ),
    "QMCPy": Contender("on_qmcpy", package="qmcpy", plain_sampling=False),
    "QMCPy, PCA": Contender("on_qmcpy", "pca", package="qmcpy", plain_sampling=False),
    "vegas": Contender("on_vegas", package="vegas", plain_sampling=False),
    "OpenTURNS subsets": Contender("on_openturns", "subsets", package="openturns", fallible=True),
    "OpenTURNS cross-entropy": Contender("on_openturns", "cross-entropy", package="openturns", fallible=True),
}
