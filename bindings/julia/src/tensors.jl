"""
    SymmetricTensor(A; symmetrize = false)
    SymmetricTensor(entries, dim)
    SymmetricTensor(decomposition)

A read-only `dim × dim × dim` array that stores each distinct entry once. It is made from a dense
array, from [`packed`](@ref) entries, or as the sum of a [`Decomposition`](@ref)'s terms.

Differences from symmetry that rounding explains are averaged. Larger ones are refused, unless
`symmetrize` is set. `Array(T)` is the dense form, and `norm(T)` the Frobenius norm.
"""
mutable struct SymmetricTensor <: AbstractArray{Float64,3}
    const handle::Handle{C.Tensor}
    const dim::Int
    # Filled on first use. Until then it takes no pages, but tells the collector the handle's size.
    const entries::Vector{Float64}
    @atomic filled::Bool

    function SymmetricTensor(handle::Handle{C.Tensor})
        entries = Vector{Float64}(undef, C.tensor_packed_length(handle))
        return new(handle, C.tensor_dim(handle), entries, false)
    end
end

function SymmetricTensor(A::AbstractArray{<:Any,3}; symmetrize::Bool = false)
    A isa SymmetricTensor && return A
    dim = size(A, 1)
    check_size(A, (dim, dim, dim), "a symmetric tensor")
    maker = symmetrize ? C.tensor_from_dense_averaged : C.tensor_from_dense
    try
        return SymmetricTensor(make(C.Tensor, maker, doubles(A), dim))
    catch failure
        failure isa TercetError && failure.slice !== nothing || rethrow()
    end
    # The library counts with the last index fastest, so only this way does it name A's own entries.
    return SymmetricTensor(make(C.Tensor, maker, permutedims(doubles(A), (3, 2, 1)), dim))
end

function SymmetricTensor(entries::AbstractVector, dim::Integer)
    # In floating point, since a wild dimension would overflow.
    if dim > 0 && length(entries) != packed_length(Float64(dim))
        wanted = packed_length(big(dim))
        throw(DimensionMismatch("dimension $dim has $wanted entries, not $(length(entries))"))
    end
    return SymmetricTensor(make(C.Tensor, C.tensor_from_packed, doubles(entries), dim))
end

packed_length(dim::Real)::Real = dim * (dim + 1) * (dim + 2) ÷ 6

"""
    sum_of_cubes(components) -> SymmetricTensor

The sum of `a ⊗ a ⊗ a` over the columns `a` of a matrix.
"""
function sum_of_cubes(components::AbstractVecOrMat)::SymmetricTensor
    dim, rank = size(components, 1), size(components, 2)
    return SymmetricTensor(make(C.Tensor, C.tensor_from_components, doubles(components), dim, rank))
end

"""
    third_cumulant(X; dims = 1, weights, options...) -> SymmetricTensor
    third_cumulant(moments)

The unbiased estimate of the third cumulant of the rows (their third k-statistic). See
[`Tercet`](@ref) for the forms of `X` and the options.
"""
function third_cumulant(X::Any; keywords...)::SymmetricTensor
    return with_rows(X; keywords...) do rows, call
        SymmetricTensor(make(C.Tensor, C.third_cumulant, rows, call))
    end
end

"""
    packed(T) -> Vector{Float64}

A copy of the distinct entries `T[i, j, k]` with `i ≥ j ≥ k`, `k` running fastest and `i` slowest.
"""
packed(T::SymmetricTensor)::Vector{Float64} =
    read_array(C.tensor_to_packed, T.handle, length(T.entries))

"""
    contract(T, v) -> Matrix{Float64}

The matrix whose entry `(i, j)` is the sum over `k` of `T[i, j, k] * v[k]`.
"""
function contract(T::SymmetricTensor, v::AbstractVector)::Matrix{Float64}
    out = Matrix{Float64}(undef, T.dim, T.dim)
    C.tensor_contract(T.handle, doubles(v), length(v), out, length(out))
    return out
end

const FILLING = ReentrantLock()

@noinline function fill_entries!(T::SymmetricTensor)::Nothing
    @lock FILLING begin
        (@atomic T.filled) || C.tensor_to_packed(T.handle, T.entries, length(T.entries))
        @atomic T.filled = true
    end
    return nothing
end

Base.size(T::SymmetricTensor)::Dims{3} = (T.dim, T.dim, T.dim)

@inline function Base.getindex(T::SymmetricTensor, i::Int, j::Int, k::Int)::Float64
    @boundscheck checkbounds(T, i, j, k)
    (@atomic :acquire T.filled) || fill_entries!(T)
    high, low = max(i, j, k), min(i, j, k)
    middle = i + j + k - high - low
    return @inbounds T.entries[packed_length(high - 1) + middle * (middle - 1) ÷ 2 + low]
end

Base.Array{Float64,3}(T::SymmetricTensor) = read_array(C.tensor_to_dense, T.handle, size(T)...)
Base.collect(T::SymmetricTensor)::Array{Float64,3} = Array(T)

function LinearAlgebra.norm(T::SymmetricTensor, p::Real = 2)::Float64
    return p == 2 ? read_real(C.tensor_norm, T.handle) : LinearAlgebra.norm(Array(T), p)
end
