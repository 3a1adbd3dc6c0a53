# The constants and structures of tercet.h. A test holds them to it.

const VERSION_NUMBER = Int32(1000)
const OK = Int32(0)

const F64 = Int32(1)
const F32 = Int32(2)
const I16 = Int32(3)
const I32 = Int32(4)
const STREAM = Int32(5)
const CLUSTER = Int32(6)

const VALUE_INT = Int32(1)
const VALUE_REAL = Int32(2)
const VALUE_TEXT = Int32(3)
const VALUE_REALS = Int32(4)
const VALUE_FLAG = Int32(5)

const ROW_MAJOR = Int32(1)
const COLUMN_MAJOR = Int32(2)

const STREAM_BLOCK = Int32(1)
const STREAM_END = Int32(0)
const STREAM_FAILED = Int32(-1)

const KIND_TENSOR = Int32(1)
const KIND_MOMENTS = Int32(2)
const KIND_DECOMPOSITION = Int32(3)
const KIND_MIXTURE = Int32(4)

abstract type Bytes end
abstract type Decomposition end
abstract type Mixture end
abstract type Moments end
abstract type Options end
abstract type Replies end
abstract type Tensor end

struct Samples
    data::Ptr{Cvoid}
    weights::Ptr{Float64}
    rows::Int64
    cols::Int64
    row_stride::Int64
    col_stride::Int64
    type::Int32
    flags::Int32
end

struct Diagnostic
    name::Cstring
    text::Cstring
    reals::Ptr{Float64}
    length::Int64
    integer::Int64
    real::Float64
    type::Int32
    reserved::Int32
end

struct Stream
    context::Ptr{Cvoid}
    next::Ptr{Cvoid}
end

struct Cluster
    context::Ptr{Cvoid}
    ask::Ptr{Cvoid}
end
