# Julia's arrays as the library reads them: in place wherever two strides describe them.

const Element = Union{Float64,Float32,Int16,Int32}
const ComplexElement = Union{ComplexF64,ComplexF32,Complex{Int16},Complex{Int32}}

element_code(::Type{Float64})::Int32 = C.F64
element_code(::Type{Float32})::Int32 = C.F32
element_code(::Type{Int16})::Int32 = C.I16
element_code(::Type{Int32})::Int32 = C.I32

"Whether `pointer` and `strides` describe the array. `StridedArray` leaves out transposes."
function is_strided(array::AbstractArray)::Bool
    array isa Union{Transpose{<:Number},Adjoint{<:Real},PermutedDimsArray} &&
        return is_strided(parent(array))
    array isa SubArray && parentindices(array) isa Tuple{Vararg{Base.RangeIndex}} &&
        return is_strided(parent(array))
    return array isa StridedArray
end

function is_contiguous(array::AbstractArray)::Bool
    is_strided(array) || return false
    dense = cumprod((1, Base.front(size(array))...))
    return all((size(array) .<= 1) .| (strides(array) .== dense))
end

double(value::Real)::Float64 = value
double(::Missing)::Float64 = NaN
double(value::Any)::Float64 = throw(ArgumentError("expected a real number, not a $(typeof(value))"))

"The same numbers as adjacent doubles, without a copy if they already are."
function doubles(array::AbstractArray)::AbstractArray{Float64}
    eltype(array) === Float64 && is_contiguous(array) && return array
    return map!(double, Array{Float64}(undef, size(array)), array)
end

function check_size(array::AbstractArray, wanted::Dims, name::String)::Nothing
    size(array) == wanted && return nothing
    throw(DimensionMismatch("$name must have size $wanted, not $(size(array))"))
end

"The pair `(a, b)` that a matrix has for its two axes, as (observations, variables)."
function oriented((a, b)::NTuple{2,Int}, dims::Integer)::NTuple{2,Int}
    dims in (1, 2) || throw(ArgumentError("dims must be 1 (rows) or 2 (columns), not $dims"))
    return dims == 1 ? (a, b) : (b, a)
end

function extents(X::AbstractVecOrMat, dims::Integer)::NTuple{2,Int}
    shape = oriented((size(X, 1), size(X, 2)), dims)
    return X isa AbstractVector ? (length(X), 1) : shape
end

steps(X::AbstractVector, ::Integer)::NTuple{2,Int} = (only(strides(X)), 1)
steps(X::AbstractMatrix, dims::Integer)::NTuple{2,Int} = oriented(strides(X), dims)

function is_readable(X::AbstractVecOrMat, dims::Integer)::Bool
    eltype(X) <: Union{Element,ComplexElement} && isconcretetype(eltype(X)) || return false
    is_strided(X) || return false
    # I and Q of all the variables must be evenly spaced.
    return eltype(X) <: Real || extents(X, dims)[2] == 1 || steps(X, dims)[2] == 1
end

"`X` itself if the library can read it, and else a copy."
function readable(X::AbstractVecOrMat, dims::Integer)::AbstractVecOrMat
    is_readable(X, dims) && return X
    T = nonmissingtype(eltype(X))
    T <: Real && return doubles(X)
    T <: AbstractArray && throw(ArgumentError("to give rows block by block, pass Blocks(blocks)"))
    T <: Complex || return doubles(X)
    flip = X isa AbstractMatrix && dims == 1
    source = flip ? PermutedDimsArray(X, (2, 1)) : X
    copied = map!(z -> coalesce(z, NaN), Array{ComplexF64}(undef, size(source)), source)
    return flip ? transpose(copied) : copied
end

function readable(X::Any, ::Integer)::AbstractVecOrMat
    wanted = "a matrix or vector of numbers (for a table, pass Matrix(table))"
    throw(ArgumentError("the rows must be $wanted, not a $(typeof(X))"))
end

"A view of a readable array, which the caller keeps alive, as it does the weights."
function describe(X::AbstractVecOrMat{T}, dims::Integer, weights::Ptr = C_NULL)::C.Samples where {T}
    (rows, columns), (row_step, column_step) = extents(X, dims), steps(X, dims)
    if T <: Complex
        columns, row_step, column_step = 2 * columns, 2 * row_step, 1
    end
    code = element_code(real(T))
    return C.Samples(pointer(X), weights, rows, columns, row_step, column_step, code, 0)
end

"Passes as a `tercet_samples *`, and keeps alive what that points to."
mutable struct Rows
    const samples::C.Samples
    const owner::Any
end

Base.cconvert(::Type{Ref{C.Samples}}, rows::Rows)::Rows = rows
Base.unsafe_convert(::Type{Ref{C.Samples}}, rows::Rows)::Ptr{C.Samples} = pointer_from_objref(rows)

function in_memory(X::Any, dims::Integer, weights::Union{AbstractVector,Nothing} = nothing)::Rows
    array = readable(X, dims)
    weights === nothing && return Rows(describe(array, dims), array)
    check_size(weights, (extents(array, dims)[1],), "the weights")
    frequencies = doubles(weights)
    return Rows(describe(array, dims, pointer(frequencies)), (array, frequencies))
end
