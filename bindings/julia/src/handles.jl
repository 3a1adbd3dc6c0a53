# The library's objects, owned by Julia's collector.

"Finalizers run at exit even while other threads are inside calls, so then nothing is freed."
const EXITING = Ref(false)

"Passes as a `T *` to the library, and as the `T **out` of the call that makes it."
mutable struct Handle{T}
    pointer::Ptr{T}

    Handle{T}() where {T} = finalizer(free!, new{T}(C_NULL))
end

Base.unsafe_convert(::Type{Ptr{T}}, handle::Handle{T}) where {T} = handle.pointer

function Base.unsafe_convert(::Type{Ptr{Ptr{T}}}, handle::Handle{T})::Ptr{Ptr{T}} where {T}
    return pointer_from_objref(handle)
end

free(pointer::Ptr{C.Bytes})::Nothing = C.bytes_free(pointer)
free(pointer::Ptr{C.Decomposition})::Nothing = C.decomposition_free(pointer)
free(pointer::Ptr{C.Mixture})::Nothing = C.mixture_free(pointer)
free(pointer::Ptr{C.Moments})::Nothing = C.moments_free(pointer)
free(pointer::Ptr{C.Options})::Nothing = C.options_free(pointer)
free(pointer::Ptr{C.Tensor})::Nothing = C.tensor_free(pointer)

function free!(handle::Handle)::Nothing
    pointer, handle.pointer = handle.pointer, C_NULL
    EXITING[] || free(pointer)
    return nothing
end

"What `maker(arguments..., &out)` makes."
function make(::Type{T}, maker::F, arguments::Vararg{Any,N})::Handle{T} where {T,F,N}
    handle = Handle{T}()
    maker(arguments..., handle)
    return handle
end

"The array that `writer(handle, out, capacity)` fills."
function read_array(writer::F, handle::Handle, shape::Vararg{Int,N})::Array{Float64,N} where {F,N}
    out = Array{Float64,N}(undef, shape)
    writer(handle, out, length(out))
    return out
end

"The number that `writer(arguments..., &out)` gives."
function read_real(writer::F, arguments::Vararg{Any,N})::Float64 where {F,N}
    out = Ref(NaN)
    writer(arguments..., out)
    return out[]
end

"Lends the bytes to `use` as a vector that it must not keep, then frees them."
function consume(use::F, bytes::Handle{C.Bytes}) where {F}
    try
        return use(unsafe_wrap(Array, Ptr{UInt8}(C.bytes_data(bytes)), C.bytes_size(bytes)))
    finally
        free!(bytes)
    end
end
