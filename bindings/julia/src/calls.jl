# One call that takes options: its keywords, its progress, and the exceptions of its callbacks.

mutable struct Call
    const options::Handle{C.Options}
    const reporter::Any
    # An exception may not cross the library's frames, so it waits here until they have returned.
    thrown::Union{Some{Any},Nothing}
end

Base.unsafe_convert(::Type{Ptr{C.Options}}, call::Call)::Ptr{C.Options} = call.options.pointer

"Runs the body of a callback, where Ctrl-C is let in. Returns `failed` if that throws."
function shielded(body::F, call::Call, failed::Int32)::Int32 where {F}
    # The body may yield, and the library must get back the thread that it was called on.
    task = current_task()
    was_sticky, task.sticky = task.sticky, true
    try
        return reenable_sigint(body)
    catch exception
        call.thrown = Some{Any}(exception)
        return failed
    finally
        task.sticky = was_sticky
    end
end

function on_progress(call::Call, share::Float64, stage::Cstring)::Int32
    return shielded(call, Int32(1)) do
        call.reporter === nothing || call.reporter(share, unsafe_string(stage))
        return C.OK
    end
end

function set_option!(call::Call, name::Symbol, @nospecialize(value::Any))::Nothing
    value isa Union{Int64,UInt64} && return C.options_set_int(call, name, value % Int64)
    value isa Integer && return C.options_set_int(call, name, Int64(value)::Int64)
    value isa Real && return C.options_set_real(call, name, Float64(value)::Float64)
    value isa Union{AbstractString,Symbol} && return C.options_set_text(call, name, String(value))
    throw(ArgumentError("the option $name must be a number or a word, not a $(typeof(value))"))
end

function configure!(call::Call, keywords::Vector{Pair{Symbol,Any}})::Nothing
    for (name, value) in keywords
        name === :progress || value === nothing || set_option!(call, name, value)
    end
    callback = @cfunction(on_progress, Int32, (Ref{Call}, Float64, Cstring))
    return C.options_set_progress(call, callback, pointer_from_objref(call))
end

"Runs `job(call)`, where `call` passes as the options that the keywords describe."
function with_options(job::F, keywords::Base.Pairs) where {F}
    # As a vector, the keywords need no code compiled for each combination of them.
    listed = Pair{Symbol,Any}[Pair{Symbol,Any}(name, value) for (name, value) in keywords]
    return with_options(job, listed, reporter_for(get(keywords, :progress, nothing)))
end

function with_options(job::F, keywords::Vector{Pair{Symbol,Any}}, reporter::Any) where {F}
    call = Call(make(C.Options, C.options_new), reporter, nothing)
    try
        configure!(call, keywords)
        result = job(call)
        call.thrown === nothing && return result
    catch
        call.thrown === nothing && rethrow()
    finally
        free!(call.options)
        reporter isa ProgressBar && erase(reporter)
    end
    throw(something(call.thrown))
end
