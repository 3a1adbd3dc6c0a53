"""
    Decomposition

A tensor as the sum of the cubes of vectors, from [`decompose`](@ref).

- `components`: `dim × rank`, one in each column, by falling length.
- `directions`, `weights`: the same as unit vectors, and their cubed lengths.
- Each of its [`diagnostics`](@ref) is a property too, such as `residual` and `verdict`.

`SymmetricTensor(decomposition)` adds the terms up. The arrays are copies, for reading.
"""
struct Decomposition
    components::Matrix{Float64}
    directions::Matrix{Float64}
    weights::Vector{Float64}
    handle::Handle{C.Decomposition}

    function Decomposition(handle::Handle{C.Decomposition})
        dim, rank = C.decomposition_dim(handle), C.decomposition_rank(handle)
        components = read_array(C.decomposition_components, handle, dim, rank)
        directions = read_array(C.decomposition_directions, handle, dim, rank)
        weights = read_array(C.decomposition_weights, handle, rank)
        return new(components, directions, weights, handle)
    end
end

function SymmetricTensor(decomposition::Decomposition)
    return SymmetricTensor(make(C.Tensor, C.decomposition_tensor, decomposition.handle))
end

LinearAlgebra.rank(decomposition::Decomposition)::Int = length(decomposition.weights)

components_of(decomposition::Decomposition)::Matrix{Float64} = decomposition.components
components_of(components::AbstractMatrix)::AbstractMatrix{Float64} = doubles(components)

"""
    decompose(T, [rank]; start, options...) -> Decomposition

Writes a symmetric tensor, packed or dense, as the sum of the cubes of `rank` vectors. The rank may
exceed the dimension; left out, it is chosen. An exact tensor of lower rank gives only its true
terms. With a `tolerance`, a larger relative residual is an error; without one, read the result's
`residual` and `verdict`.

`start` is a `Decomposition`, or a matrix with a component in each column, whose order is kept.

```julia
result = decompose(sum_of_cubes(randn(10, 14)))
result.components, result.verdict
```
"""
function decompose(
    T::AbstractArray{<:Any,3},
    rank::Integer = 0;
    start::Union{Decomposition,AbstractMatrix,Nothing} = nothing,
    options...,
)::Decomposition
    tensor = SymmetricTensor(T)
    return with_options(options) do call
        if start !== nothing
            components = components_of(start)
            C.options_set_start_components(call, components, size(components)...)
        end
        Decomposition(make(C.Decomposition, C.decompose, tensor.handle, rank, call))
    end
end

"""
    diagonalize(first, second, [rank]) -> Matrix{Float64}

Jennrich's algorithm. From `A * C * A'` and `A * D * A'` with diagonal `C` and `D`, such as two
results of [`contract`](@ref), it finds the columns of `A`, of length 1 and up to sign and order.
"""
function diagonalize(
    first::AbstractMatrix, second::AbstractMatrix, rank::Integer = 0
)::Matrix{Float64}
    dim = LinearAlgebra.checksquare(first)
    check_size(second, (dim, dim), "the second matrix")
    out, found = Matrix{Float64}(undef, dim, dim), Ref{Int64}(0)
    C.diagonalize(doubles(first), doubles(second), dim, rank, out, length(out), found)
    return out[:, 1:found[]]
end

"""
    match_components(components, reference) -> (; order, distance)

Pairs the columns of two matrices, or the components of decompositions, one to one and as closely
as possible: `components[:, order]` is near `reference`. `distance` is the largest within a pair.
"""
function match_components(
    components::Union{Decomposition,AbstractMatrix}, reference::Union{Decomposition,AbstractMatrix}
)::@NamedTuple{order::Vector{Int}, distance::Float64}
    found, wanted = components_of(components), components_of(reference)
    check_size(wanted, size(found), "the reference")
    dim, rank = size(found)
    order = Vector{Int64}(undef, rank)
    distance = read_real(C.match_components, found, wanted, dim, rank, order, rank)
    return (; order = order .+ 1, distance)
end
