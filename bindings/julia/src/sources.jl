# Rows that are not one array: those that come block by block, and those that others hold.

"""
    Blocks(blocks; dims = 1)
    Blocks(read_block, count; dims = 1)

Rows that come block by block, for data beyond memory. Each element of the iterable `blocks`, or
each `read_block(i)` for `i` in `1:count`, is an array or a tuple `(array, weights)`. Blocks may
differ in length and type, and may reuse one buffer.

A fit goes through the blocks several times, and must find the same rows each time.
[`third_cumulant`](@ref) and [`Moments`](@ref) go through them once, so a `Channel` will do.

```julia
blocks = Blocks(i -> read!("part\$i.f32", Matrix{Float32}(undef, 8, 10^6)), 100; dims = 2)
fit_gaussian(blocks, 4)
```
"""
struct Blocks
    blocks::Any
    dims::Int

    Blocks(blocks::Any; dims::Integer = 1) = new(blocks, dims)
end

function Blocks(read_block::Function, count::Integer; dims::Integer = 1)
    return Blocks(Iterators.map(read_block, 1:count); dims)
end

mutable struct BlockReader
    const call::Call
    const source::Blocks
    # The first block is read ahead, for its number of columns, and waits here for the first pass.
    ahead::Bool
    state::Any
    block::Union{Rows,Nothing}
end

function advance!(reader::BlockReader, from_start::Bool)::Nothing
    (; blocks, dims) = reader.source
    reader.block = nothing
    next = from_start ? iterate(blocks) : iterate(blocks, reader.state)
    if next === nothing
        from_start && throw(ArgumentError("there are no blocks, or they can be read only once"))
        return nothing
    end
    block, reader.state = next
    array, weights = with_weights(block)
    reader.block = in_memory(array, dims, weights)
    return nothing
end

with_weights(rows::Any)::NTuple{2,Any} = rows isa NTuple{2,Any} ? rows : (rows, nothing)

function on_next_block(reader::BlockReader, index::Int64, out::Ptr{C.Samples})::Int32
    return shielded(reader.call, C.STREAM_FAILED) do
        reader.ahead || advance!(reader, index == 0)
        reader.ahead = false
        block = reader.block
        block === nothing && return C.STREAM_END
        unsafe_store!(out, block.samples)
        return C.STREAM_BLOCK
    end
end

"""
    Cluster(ask, columns)

Rows that workers hold, over a transport of your own such as MPI; for `Distributed` there is
[`Shards`](@ref). `ask(request)` sends the bytes to every worker, has each call
[`Tercet.answer`](@ref), and returns the replies, with the workers always in the same order.
"""
struct Cluster
    ask::Any
    columns::Int
end

mutable struct Asker
    const call::Call
    const cluster::Cluster
end

function on_request(asker::Asker, request::Ptr{UInt8}, size::Int64, replies::Ptr{C.Replies})::Int32
    return shielded(asker.call, Int32(1)) do
        for reply in asker.cluster.ask(copy(unsafe_wrap(Array, request, size)))
            bytes = convert(Vector{UInt8}, reply)::Vector{UInt8}
            C.replies_add(replies, bytes, length(bytes))
        end
        return C.OK
    end
end

"""
    Tercet.answer(X, request; dims = 1, weights, options...) -> Vector{UInt8}

A worker's part in a [`Cluster`](@ref): the reply to a request, from its own rows.
"""
function answer(X::Any, request::AbstractVector{UInt8}; keywords...)::Vector{UInt8}
    bytes = convert(Vector{UInt8}, request)
    reply = with_rows(X; keywords...) do rows, call
        make(C.Bytes, C.answer, rows, bytes, length(bytes), call)
    end
    return consume(copy, reply)
end

"Rows that the library gets from `callback(context, ...)`; `T` is the structure of the two."
function indirect(::Type{T}, code::Int32, context::Any, callback::Ptr, columns::Int)::Rows where {T}
    source = Ref(T(pointer_from_objref(context), callback))
    samples = C.Samples(pointer_from_objref(source), C_NULL, 0, columns, 0, 0, code, 0)
    return Rows(samples, (source, context))
end

function rows_of(source::Blocks, call::Call)::Rows
    reader = BlockReader(call, source, true, nothing, nothing)
    advance!(reader, true)
    callback = @cfunction(on_next_block, Int32, (Ref{BlockReader}, Int64, Ptr{C.Samples}))
    return indirect(C.Stream, C.STREAM, reader, callback, reader.block.samples.cols)
end

function rows_of(cluster::Cluster, call::Call)::Rows
    callback = @cfunction(on_request, Int32, (Ref{Asker}, Ptr{UInt8}, Int64, Ptr{C.Replies}))
    return indirect(C.Cluster, C.CLUSTER, Asker(call, cluster), callback, cluster.columns)
end

"Runs `job(rows, call)`, for rows of any kind."
function with_rows(
    job::F, X::Any; dims::Integer = 1, weights::Union{AbstractVector,Nothing} = nothing, options...
) where {F}
    is_indirect = X isa Union{Blocks,Cluster}
    if is_indirect && (dims != 1 || weights !== nothing)
        throw(ArgumentError("give dims and weights with the blocks or shards, not to the call"))
    end
    try
        return with_options(options) do call
            job(is_indirect ? rows_of(X, call) : in_memory(X, dims, weights), call)
        end
    catch failure
        is_transposed = X isa Blocks ? X.dims == 2 : dims == 2
        failure isa TercetError && failure.row !== nothing && is_transposed || rethrow()
        (; status, message, row, column, slice, residual) = failure
        message *= " (with dims = 2, a row is a column of the array)"
        rethrow(TercetError(status, message, row, column, slice, residual))
    end
end
