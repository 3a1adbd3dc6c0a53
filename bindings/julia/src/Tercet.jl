"""
Gaussian mixtures with one shared covariance, blind deconvolution, third cumulants, and the
decomposition of symmetric order-3 tensors.

Start with [`fit_gaussian`](@ref), [`deconvolve`](@ref), [`third_cumulant`](@ref) or
[`decompose`](@ref).

# Rows

`X` is a matrix whose rows are observations; `dims = 2` takes columns, and transposes the per-row
results likewise. A vector is one variable. A complex variable is two, I and Q. Strided arrays of
`Float64`, `Float32`, `Int16`, `Int32` or their complex forms, with their views and transposes, are
read in place. Any other array is copied once, with `missing` as NaN.

Fits and sums also take `weights`, one frequency for each row, and accept [`Blocks`](@ref),
[`Shards`](@ref) or a [`Cluster`](@ref) as `X`.

# Options

Every other keyword is an option of the library, such as `seed`, `threads`, `time_limit` or
`method = :paper`. An unknown one is refused with a list of them all; `nothing` keeps the default.

Long work draws a progress bar in an interactive session. `progress` may be `true`, `false`, an `IO`
to draw on, or a function of the share that is done and the name of the stage, which cancels by
throwing. Ctrl-C cancels too.
"""
module Tercet

using Distributed: Distributed, Future, remotecall, remotecall_fetch
using LinearAlgebra: LinearAlgebra, Adjoint, Transpose
using Random: Random, AbstractRNG
using Serialization: Serialization, AbstractSerializer

export SymmetricTensor, third_cumulant, sum_of_cubes, packed, contract
export Decomposition, decompose, diagonalize, match_components
export Mixture, fit_gaussian, deconvolve, estimate_errors, stderror, reorder, discriminant
export diagnostics, loglikelihood, bic, aic, dof, nobs
export predict, posteriors, log_densities, denoise, project, simulate
export predict!, posteriors!, log_densities!, denoise!
export Moments, Blocks, Shards, Cluster, TercetError

"The C ABI: tercet.h without its prefixes."
module C
using Libdl: Libdl
include("abi/types.jl")
include("abi/errors.jl")
include("abi/calls.jl")
include("abi/prototypes.jl")
include("abi/location.jl")
end
using .C: TercetError

include("handles.jl")
include("arrays.jl")
include("progress.jl")
include("calls.jl")
include("sources.jl")
include("shards.jl")
include("tensors.jl")
include("decompositions.jl")
include("mixtures.jl")
include("diagnostics.jl")
include("moments.jl")
include("fits.jl")
include("scoring.jl")
include("storage.jl")
include("show.jl")

"""
    Tercet.version() -> VersionNumber

The version of the library that is running.
"""
version()::VersionNumber = VersionNumber(unsafe_string(C.version()))

function __init__()::Nothing
    C.open_library(get(ENV, C.OVERRIDE, C.built_library()))
    atexit(() -> EXITING[] = true)
    return nothing
end

for X in (Matrix{Float64}, Matrix{Float32}, Vector{Float64})
    foreach(job -> precompile(job, (X, Int)), (fit_gaussian, deconvolve))
    foreach(job -> precompile(job, (X,)), (fit_gaussian, third_cumulant))
    foreach(job -> precompile(job, (Mixture, X)), (predict, posteriors, estimate_errors))
end
precompile(decompose, (SymmetricTensor, Int))

end
