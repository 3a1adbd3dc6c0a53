# The library's byte format, which also carries values through Serialization and Distributed.

const Stored = Union{SymmetricTensor,Moments,Decomposition,Mixture}

saved(T::SymmetricTensor)::Handle{C.Bytes} = make(C.Bytes, C.tensor_save, T.handle)
saved(result::Decomposition)::Handle{C.Bytes} = make(C.Bytes, C.decomposition_save, result.handle)
saved(mixture::Mixture)::Handle{C.Bytes} = make(C.Bytes, C.mixture_save, mixture.handle)

function saved(moments::Moments)::Handle{C.Bytes}
    return exclusively(handle -> make(C.Bytes, C.moments_save, handle), moments)
end

"""
    Tercet.save(path_or_io, value)
    Tercet.save(value) -> Vector{UInt8}

Writes a [`Mixture`](@ref), [`Decomposition`](@ref), [`SymmetricTensor`](@ref) or [`Moments`](@ref)
in the library's format, which has a version and a checksum, and which C and R read too.
"""
save(value::Stored)::Vector{UInt8} = consume(copy, saved(value))

function save(destination::Union{AbstractString,IO}, value::Stored)::Nothing
    consume(bytes -> write(destination, bytes), saved(value))
    return nothing
end

load_as(::Type{SymmetricTensor}, bytes::Vector{UInt8})::SymmetricTensor =
    SymmetricTensor(make(C.Tensor, C.tensor_load, bytes, length(bytes)))
load_as(::Type{Moments}, bytes::Vector{UInt8})::Moments =
    Moments(make(C.Moments, C.moments_load, bytes, length(bytes)))
load_as(::Type{Decomposition}, bytes::Vector{UInt8})::Decomposition =
    Decomposition(make(C.Decomposition, C.decomposition_load, bytes, length(bytes)))
load_as(::Type{Mixture}, bytes::Vector{UInt8})::Mixture =
    Mixture(make(C.Mixture, C.mixture_load, bytes, length(bytes)))

const KINDS = Dict{Int32,Type}(
    C.KIND_TENSOR => SymmetricTensor,
    C.KIND_MOMENTS => Moments,
    C.KIND_DECOMPOSITION => Decomposition,
    C.KIND_MIXTURE => Mixture,
)

const Saved = Union{AbstractString,IO,AbstractVector{UInt8}}

"Lends the saved bytes to `use`, as a vector that it must not keep."
function with_bytes(use::F, source::Saved) where {F}
    source isa AbstractVector && return use(convert(Vector{UInt8}, source))
    source isa AbstractString && isfile(source) || return use(read(source))
    # A vector would wait for the collector, and the next load would have to fetch fresh memory.
    return open(source) do file
        size = filesize(file)
        buffer = Ptr{UInt8}(Libc.malloc(max(size, 1)))
        buffer == C_NULL && throw(OutOfMemoryError())
        try
            use(read!(file, unsafe_wrap(Array, buffer, size)))
        finally
            Libc.free(buffer)
        end
    end
end

"""
    Tercet.load(path_or_io_or_bytes, [Type])

Reads what [`Tercet.save`](@ref), C or R has saved. Bytes that are truncated, damaged, from a newer
version, or of another kind than `Type`, are refused.
"""
function load(source::Saved)::Stored
    return with_bytes(source) do bytes
        kind = Ref{Int32}(0)
        C.saved_kind(bytes, length(bytes), kind)
        load_as(KINDS[kind[]], bytes)
    end
end

load(source::Saved, ::Type{T}) where {T<:Stored} = with_bytes(bytes -> load_as(T, bytes), source)

# The cycle functions keep a value that is sent twice one value.
function Serialization.serialize(serializer::AbstractSerializer, value::Stored)::Nothing
    ismutable(value) && Serialization.serialize_cycle(serializer, value) && return nothing
    Serialization.serialize_type(serializer, typeof(value), ismutable(value))
    Serialization.serialize(serializer, save(value))
    return nothing
end

function Serialization.deserialize(serializer::AbstractSerializer, ::Type{T})::T where {T<:Stored}
    value = load(Serialization.deserialize(serializer), T)
    ismutable(value) && Serialization.deserialize_cycle(serializer, value)
    return value
end

# Two owners of one pointer would free it twice. Only an accumulator's handle ever changes.
Base.deepcopy_internal(handle::Handle, ::IdDict)::Handle = handle
Base.deepcopy_internal(T::SymmetricTensor, ::IdDict)::SymmetricTensor = T

function Base.deepcopy_internal(moments::Moments, copies::IdDict)::Moments
    return get!(() -> copy(moments), copies, moments)
end

Base.:(==)(a::Result, b::Result)::Bool = save(a) == save(b)
Base.hash(result::Result, seed::UInt)::UInt = hash(save(result), seed)
Base.broadcastable(value::Union{Result,Moments,Blocks,Cluster})::Ref = Ref(value)
