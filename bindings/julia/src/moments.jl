"""
    Moments(dim)
    Moments(X; dims = 1, weights, options...)

An accumulator of the first three moments of rows, in the memory of one packed tensor.

`append!(moments, X; dims, weights, options...)` adds rows. `merge!(moments, others...)` adds those
of other accumulators, and `merge` does so to a copy. At any time, `moments.mean`,
`moments.covariance`, [`nobs`](@ref) and [`third_cumulant`](@ref) equal the results for all the
rows at once, to rounding. [`fit_gaussian`](@ref) and [`deconvolve`](@ref) can run from it alone.

A call that fails leaves it as it was. Threads that share one take turns.
"""
mutable struct Moments
    const dim::Int
    const handle::Handle{C.Moments}
    const lock::ReentrantLock
    # Never touched, so it takes no pages, but it tells the collector the handle's size.
    const ballast::Vector{Float64}
    in_use::Bool

    function Moments(handle::Handle{C.Moments})
        dim = C.moments_dim(handle)
        return new(dim, handle, ReentrantLock(), Vector{Float64}(undef, packed_length(dim)), false)
    end
end

Moments(dim::Integer) = Moments(make(C.Moments, C.moments_new, dim))

function Moments(X::Union{AbstractArray,Blocks,Cluster}; keywords...)
    return with_rows(X; keywords...) do rows, call
        moments = Moments(rows.samples.cols)
        C.moments_add(moments.handle, rows, call)
        moments
    end
end

"Runs `job(handle)` while nothing else uses the accumulator, not even the job's own callbacks."
function exclusively(job::F, moments::Moments) where {F}
    @lock moments.lock begin
        moments.in_use && throw(ArgumentError("a callback cannot use the accumulator of its call"))
        try
            moments.in_use = true
            return job(moments.handle)
        finally
            moments.in_use = false
        end
    end
end

function Base.append!(moments::Moments, X::Any; keywords...)::Moments
    with_rows(X; keywords...) do rows, call
        exclusively(handle -> C.moments_add(handle, rows, call), moments)
    end
    return moments
end

function Base.merge!(moments::Moments, others::Moments...)::Moments
    for other in others
        source = other === moments ? copy(other) : other
        # Locking in a fixed order keeps two opposite merges from waiting for each other.
        outer, inner = sort!([moments, source]; by = pointer_from_objref)
        exclusively(outer) do _
            exclusively(_ -> C.moments_merge(moments.handle, source.handle), inner)
        end
    end
    return moments
end

Base.merge(moments::Moments, others::Moments...)::Moments = merge!(copy(moments), others...)
Base.copy(moments::Moments)::Moments = merge!(Moments(moments.dim), moments)

nobs(moments::Moments)::Float64 = exclusively(handle -> read_real(C.moments_rows, handle), moments)

function third_cumulant(moments::Moments; options...)::SymmetricTensor
    cumulant(handle) = SymmetricTensor(make(C.Tensor, C.moments_third_cumulant, handle))
    # No option applies, but a wrong one is refused as everywhere else.
    return with_options(_ -> exclusively(cumulant, moments), options)
end

function read_moment(
    writer::F, moments::Moments, shape::Vararg{Int,N}
)::Array{Float64,N} where {F,N}
    return exclusively(handle -> read_array(writer, handle, shape...), moments)
end

@inline function Base.getproperty(moments::Moments, name::Symbol)
    dim = getfield(moments, :dim)
    name === :mean && return read_moment(C.moments_mean, moments, dim)
    name === :covariance && return read_moment(C.moments_covariance, moments, dim, dim)
    return getfield(moments, name)
end

function Base.propertynames(::Moments, private::Bool = false)::Tuple{Vararg{Symbol}}
    return (:mean, :covariance, (private ? fieldnames(Moments) : (:dim,))...)
end
