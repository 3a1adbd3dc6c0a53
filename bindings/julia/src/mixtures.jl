const Background = @NamedTuple{weight::Float64, log_density::Float64}

"""
    Mixture(weights, means, covariance; background)

Centres with their weights and one noise covariance, from [`fit_gaussian`](@ref),
[`deconvolve`](@ref) or given parameters.

- `means`: `dim × count`, one centre in each column. For one real or complex variable, a vector
  will do, and for a real one the covariance may be a number.
- `weights`, `covariance`.
- `background`: `nothing`, or the `(; weight, log_density)` of a component of constant density.
- Each of its [`diagnostics`](@ref) is a property too, such as `stop_reason`.

A mixture never changes (the arrays are copies, for reading), and threads may share it. See
[`predict`](@ref), [`posteriors`](@ref), [`log_densities`](@ref), [`denoise`](@ref),
[`project`](@ref), [`simulate`](@ref) and [`stderror`](@ref).
"""
struct Mixture
    weights::Vector{Float64}
    means::Matrix{Float64}
    covariance::Matrix{Float64}
    background::Union{Background,Nothing}
    handle::Handle{C.Mixture}

    function Mixture(handle::Handle{C.Mixture})
        dim, count = C.mixture_dim(handle), C.mixture_count(handle)
        weight, log_density = Ref(0.0), Ref(0.0)
        C.mixture_background(handle, weight, log_density)
        return new(
            read_array(C.mixture_weights, handle, count),
            read_array(C.mixture_means, handle, dim, count),
            read_array(C.mixture_covariance, handle, dim, dim),
            C.mixture_classes(handle) > count ? Background((weight[], log_density[])) : nothing,
            handle,
        )
    end
end

centres_of(mixture::Mixture)::Matrix{Float64} = mixture.means
centres_of(means::AbstractMatrix)::AbstractMatrix{Float64} = doubles(means)
centres_of(means::AbstractVector)::AbstractMatrix{Float64} = doubles(permutedims(means))

function centres_of(means::AbstractVector{<:Complex})::Matrix{Float64}
    return [part(mean) for part in (real, imag), mean in means]
end

"The arguments (weights, means, covariance, dim, count) that the library takes for a mixture."
function parameters(
    weights::AbstractVector, means::AbstractVecOrMat, covariance::Union{AbstractMatrix,Real}
)::Tuple
    centres, matrix = centres_of(means), covariance isa Real ? [covariance;;] : covariance
    dim, count = size(centres)
    check_size(weights, (count,), "the weights, one for each column of the means,")
    check_size(matrix, (dim, dim), "the covariance")
    return doubles(weights), centres, doubles(matrix), dim, count
end

function Mixture(
    weights::AbstractVector,
    means::AbstractVecOrMat,
    covariance::Union{AbstractMatrix,Real};
    background::Union{NamedTuple,Nothing} = nothing,
)
    handle = make(C.Mixture, C.mixture_new, parameters(weights, means, covariance)...)
    background === nothing && return Mixture(handle)
    (; weight, log_density) = background
    return Mixture(make(C.Mixture, C.mixture_with_background, handle, weight, log_density))
end

"""
    reorder(mixture, reference) -> Mixture

A copy whose component `j` is the one paired with centre `j` of `reference`, which is a mixture or
a matrix with a centre in each column. If that has fewer centres, the other components follow.
"""
function reorder(mixture::Mixture, reference::Union{Mixture,AbstractVecOrMat})::Mixture
    centres = centres_of(reference)
    return Mixture(make(C.Mixture, C.mixture_reorder, mixture.handle, centres, size(centres)...))
end

const StandardErrors = @NamedTuple{
    weights::Vector{Float64}, means::Matrix{Float64}, covariance::Union{Matrix{Float64},Nothing}
}

"""
    stderror(mixture) -> (; weights, means, covariance)

The standard errors of the parameters, for independent rows. `Inf` marks one that the rows do not
determine. A Gaussian fit has them after [`estimate_errors`](@ref). A deconvolution has them if its
model fits, with `nothing` for the covariance.
"""
function stderror(mixture::Mixture)::StandardErrors
    handle, (dim, count) = mixture.handle, size(mixture.means)
    weights = read_array(C.mixture_weight_errors, handle, count)
    means = read_array(C.mixture_mean_errors, handle, dim, count)
    covariance = try
        read_array(C.mixture_covariance_errors, handle, dim, dim)
    catch failure
        failure isa TercetError && failure.status === :unavailable || rethrow()
        nothing
    end
    return StandardErrors((weights, means, covariance))
end

"""
    discriminant(mixture) -> (; centre, directions, separations)

The axes that best separate the means, the best first, in units of the noise. An observation `x`
has the coordinates `directions' * (x - centre)`, which [`project`](@ref) computes. `separations`
say how far the means spread along each axis.
"""
function discriminant(mixture::Mixture)::NamedTuple
    handle, dim = mixture.handle, size(mixture.means, 1)
    count = C.mixture_discriminant_dim(handle)
    return (;
        centre = read_array(C.mixture_discriminant_centre, handle, dim),
        directions = read_array(C.mixture_discriminant_directions, handle, dim, count),
        separations = read_array(C.mixture_discriminant_separations, handle, count),
    )
end
