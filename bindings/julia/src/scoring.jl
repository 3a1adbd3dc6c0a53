# A result for each row. The noise is taken to be Gaussian, also after a deconvolution.

"The order in which a matrix that has its observations along `dims` lies in memory."
order_of(dims::Integer)::Int32 = dims == 1 ? C.COLUMN_MAJOR : C.ROW_MAJOR

dim_of(mixture::Mixture)::Int = size(mixture.means, 1)
classes_of(mixture::Mixture)::Int = length(mixture.weights) + (mixture.background !== nothing)

function count_from_one!(labels::AbstractVector{Int32})::AbstractVector{Int32}
    labels .+= one(Int32)
    return labels
end

function score_vector(
    ::Type{T}, scorer::F, mixture::Mixture, X::Any; dims::Integer = 1, options...
)::Vector{T} where {T,F}
    rows = in_memory(X, dims)
    out = Vector{T}(undef, rows.samples.rows)
    with_options(call -> scorer(mixture.handle, rows, call, out, length(out)), options)
    return out
end

function score_matrix(
    scorer::F, columns::Int, mixture::Mixture, X::Any; dims::Integer = 1, options...
)::Matrix{Float64} where {F}
    rows = in_memory(X, dims)
    out = Matrix{Float64}(undef, oriented((rows.samples.rows, columns), dims))
    with_options(options) do call
        scorer(mixture.handle, rows, call, order_of(dims), out, length(out))
    end
    return out
end

"""
    predict(mixture, X; dims = 1, options...) -> Vector{Int32}

The most probable component of each row, from 1 to `k`; `k + 1` is the background. A row that holds
NaN, infinity or `missing` gets 0, and NaN from the other scoring functions.
"""
function predict(mixture::Mixture, X::Any; keywords...)::Vector{Int32}
    numbering = (first_label = 1, missing_label = 0)
    return score_vector(Int32, C.mixture_labels, mixture, X; keywords..., numbering...)
end

"""
    posteriors(mixture, X; dims = 1, options...) -> Matrix{Float64}

The probability of each component (a column; the background is the last) for each row.
"""
function posteriors(mixture::Mixture, X::Any; keywords...)::Matrix{Float64}
    return score_matrix(C.mixture_posteriors, classes_of(mixture), mixture, X; keywords...)
end

"""
    log_densities(mixture, X; dims = 1, options...) -> Vector{Float64}

The logarithm of the mixture's density at each row.
"""
function log_densities(mixture::Mixture, X::Any; keywords...)::Vector{Float64}
    return score_vector(Float64, C.mixture_log_densities, mixture, X; keywords...)
end

function loglikelihood(
    mixture::Mixture, X::Any; weights::Union{AbstractVector,Nothing} = nothing, keywords...
)::Float64
    terms = log_densities(mixture, X; keywords...)
    weights === nothing && return sum(terms)
    check_size(weights, size(terms), "the weights")
    frequencies = doubles(weights)
    bad = findfirst(weight -> !(0 <= weight < Inf), frequencies)
    bad === nothing || throw(ArgumentError("the weight of row $bad is negative or not finite"))
    return LinearAlgebra.dot(frequencies, terms)
end

"""
    denoise(mixture, X; dims = 1, options...)

Each row's expected centre, `E[Z | X]`, ignoring the background. A vector gives a vector, complex if
it is; a matrix gives a real matrix.
"""
function denoise(mixture::Mixture, X::Any; keywords...)::Matrix{Float64}
    return score_matrix(C.mixture_denoise, dim_of(mixture), mixture, X; keywords...)
end

function denoise(mixture::Mixture, x::AbstractVector; dims::Integer = 1, options...)::Vector
    rows = in_memory(x, dims)
    out = Vector{nonmissingtype(eltype(x)) <: Complex ? ComplexF64 : Float64}(undef, length(x))
    flat = reinterpret(Float64, out)
    with_options(options) do call
        C.mixture_denoise(mixture.handle, rows, call, C.ROW_MAJOR, flat, length(flat))
    end
    return out
end

"""
    project(mixture, X; dims = 1, options...) -> Matrix{Float64}

The rows on the [`discriminant`](@ref) axes. The first two columns are the plane to plot.
"""
function project(mixture::Mixture, X::Any; keywords...)::Matrix{Float64}
    columns = C.mixture_discriminant_dim(mixture.handle)
    return score_matrix(C.mixture_project, columns, mixture, X; keywords...)
end

"Fills `out`: a vector if `columns` is `nothing`, and else a matrix."
@inline function score_frame!(
    out::AbstractArray,
    scorer::F,
    columns::Union{Int,Nothing},
    mixture::Mixture,
    X::Any,
    dims::Integer,
)::AbstractArray where {F}
    array = readable(X, dims)
    samples = describe(array, dims)
    shape = columns === nothing ? (samples.rows,) : oriented((samples.rows, columns), dims)
    check_size(out, shape, "the output")
    is_contiguous(out) || throw(ArgumentError("the output must be contiguous in memory"))
    Base.mightalias(out, array) && throw(ArgumentError("the output must not overlap the rows"))
    order = columns === nothing ? () : (order_of(dims),)
    GC.@preserve array scorer(mixture.handle, samples, order..., out, length(out))
    return out
end

const FRAME_PROMISE = """
For frames of a live signal: it runs on the calling thread, takes no lock, and allocates nothing
if `X` is read in place. It has no options, and Ctrl-C waits for it."""

"""
    predict!(out::AbstractVector{Int32}, mixture, X; dims = 1)

[`predict`](@ref) into `out`. $FRAME_PROMISE
"""
function predict!(out::AbstractVector{Int32}, mixture::Mixture, X::Any; dims::Integer = 1)
    return count_from_one!(score_frame!(out, C.frame_labels, nothing, mixture, X, dims))
end

"""
    posteriors!(out::AbstractMatrix{Float64}, mixture, X; dims = 1)

[`posteriors`](@ref) into `out`. $FRAME_PROMISE
"""
function posteriors!(out::AbstractMatrix{Float64}, mixture::Mixture, X::Any; dims::Integer = 1)
    return score_frame!(out, C.frame_posteriors, classes_of(mixture), mixture, X, dims)
end

"""
    log_densities!(out::AbstractVector{Float64}, mixture, X; dims = 1)

[`log_densities`](@ref) into `out`. $FRAME_PROMISE
"""
function log_densities!(out::AbstractVector{Float64}, mixture::Mixture, X::Any; dims::Integer = 1)
    return score_frame!(out, C.frame_log_densities, nothing, mixture, X, dims)
end

"""
    denoise!(out::AbstractMatrix{Float64}, mixture, X; dims = 1)

[`denoise`](@ref) into the matrix `out`. $FRAME_PROMISE
"""
function denoise!(out::AbstractMatrix{Float64}, mixture::Mixture, X::Any; dims::Integer = 1)
    return score_frame!(out, C.frame_denoise, dim_of(mixture), mixture, X, dims)
end

"Draws `n` rows, and writes their components, counted from 0, to `labels` unless that is NULL."
function draw!(
    labels::Union{Vector{Int32},Ptr}, mixture::Mixture, n::Integer; dims::Integer = 1, options...
)::Matrix{Float64}
    out = Matrix{Float64}(undef, oriented((Int(n), dim_of(mixture)), dims))
    with_options(options) do call
        C.mixture_simulate(mixture.handle, n, call, order_of(dims), out, length(out), labels, n)
    end
    return out
end

"""
    simulate(mixture, n; dims = 1, seed, options...) -> (; X, labels)

Draws `n` rows with Gaussian noise, and gives the component of each. The background is ignored.
Like every other call, it has a fixed default seed; `rand` follows Julia's generator.
"""
function simulate(mixture::Mixture, n::Integer; keywords...)::NamedTuple
    labels = Vector{Int32}(undef, n)
    X = draw!(labels, mixture, n; keywords...)
    return (; X, labels = count_from_one!(labels))
end

"""
    rand([rng], mixture::Mixture, [n]; dims = 1)

A matrix of `n` rows drawn from the mixture, or without `n` one observation as a vector. See also
[`simulate`](@ref).
"""
function Random.rand(rng::AbstractRNG, mixture::Mixture, n::Integer; dims::Integer = 1)
    return draw!(C_NULL, mixture, n; dims, seed = rand(rng, Int64))
end

function Random.rand(mixture::Mixture, n::Integer; dims::Integer = 1)::Matrix{Float64}
    return rand(Random.default_rng(), mixture, n; dims)
end

function Random.rand(rng::AbstractRNG, sampler::Random.SamplerTrivial{Mixture})::Vector{Float64}
    return vec(rand(rng, sampler[], 1))
end

Random.gentype(::Type{Mixture})::Type = Vector{Float64}
