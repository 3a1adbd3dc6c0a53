# How a prototype becomes a Julia function.
#
# One that returns `Status` may run for long. So other threads may collect garbage meanwhile, and
# Ctrl-C, which would jump over the library's frames, waits for a callback to let it in. A failure
# is thrown as a TercetError.

"Marks a result that is a `tercet_status`."
abstract type Status end

struct Prototype
    name::Symbol
    result::Type
    arguments::Vector{Type}
    # Found on loading: a ccall by name looks it up on first use, which is not safe beside the
    # collector.
    address::Base.RefValue{Ptr{Cvoid}}
end

const PROTOTYPES = Prototype[]

"Calls a function that returns a status, without making the collector wait for it."
@generated function beside_collector(address::Ptr{Cvoid}, arguments::Vararg{Any,N}) where {N}
    names = [Symbol(:argument, index) for index in 1:N]
    typed = [:($name::$type) for (name, type) in zip(names, arguments)]
    foreign = :($(Expr(:$, :address))($(typed...))::Int32)
    call = if VERSION >= v"1.12"
        :(@ccall gc_safe = true $foreign)
    else
        quote
            leave = cglobal(:jl_gc_safe_leave)
            state = ccall(:jl_gc_safe_enter, Int8, ())
            status = @ccall $foreign
            ccall(leave, Cvoid, (Int8,), state)
            status
        end
    end
    # Inlined, it could have work on Julia's objects moved to where the collector may run.
    return :($(Expr(:meta, :noinline)); ($(names...),) = arguments; $call)
end

@inline function call_checked(address::Ptr{Cvoid}, arguments::Vararg{Any,N})::Nothing where {N}
    disable_sigint() do
        status = beside_collector(address, arguments...)
        status == OK || throw(last_failure(status))
    end
    return nothing
end

function definition(prototype::Expr)::Expr
    signature, result = prototype.args
    name, parameters = signature.args[1], signature.args[2:end]
    names, types = [p.args[1] for p in parameters], [p.args[2] for p in parameters]
    address = Ref(C_NULL)
    body = if result == :Status
        held = [gensym(name) for name in names]
        holding = [:($h = Base.cconvert($t, $n)) for (h, t, n) in zip(held, types, names)]
        raw = [:(Base.unsafe_convert($t, $h)) for (h, t) in zip(held, types)]
        :($(holding...); GC.@preserve $(held...) call_checked($address[], $(raw...)))
    else
        :(ccall($address[], $result, ($(types...),), $(names...)))
    end
    return quote
        push!(PROTOTYPES, Prototype($(QuoteNode(name)), $result, Type[$(types...)], $address))
        $name($(names...)) = $body
    end
end

"Defines `name` as a call of `tercet_name`, for each `name(argument::Type, ...)::Result`."
macro prototypes(block::Expr)
    return esc(Expr(:block, (definition(line) for line in block.args if line isa Expr)...))
end

function open_library(path::String)::Nothing
    advice = "run Pkg.build(\"Tercet\"), or set $OVERRIDE to the path of a built library"
    isfile(path) || error("Tercet's library is not at $path; $advice")
    library = Libdl.dlopen(path)
    for prototype in PROTOTYPES
        address = Libdl.dlsym(library, "tercet_$(prototype.name)"; throw_error = false)
        address === nothing && error("$path has no tercet_$(prototype.name); $advice")
        prototype.address[] = address
    end
    return check_version(VERSION_NUMBER)
end
