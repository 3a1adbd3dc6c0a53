"""
    TercetError <: Exception

A call that the library refused.

- `status`: the kind of failure, such as `:not_finite`, `:too_few_rows` or `:not_identifiable`.
- `message`: its cause.
- `row`, `column`, `slice`: its place, counted from 1, or `nothing`. `row` is the observation and
  `column` the variable, also with `dims = 2`.
- `residual`: the best relative residual if a tolerance was missed, or `nothing`.
"""
struct TercetError <: Exception
    status::Symbol
    message::String
    row::Union{Int,Nothing}
    column::Union{Int,Nothing}
    slice::Union{Int,Nothing}
    residual::Union{Float64,Nothing}
end

Base.showerror(io::IO, failure::TercetError)::Nothing = print(io, "TercetError: ", failure.message)

"This thread's last failure. The task must not have yielded since."
@noinline function last_failure(status::Int32)::TercetError
    # The text lasts until the thread's next call, and a finalizer would make one.
    GC.enable_finalizers(false)
    try
        indices = (last_error_row(), last_error_column(), last_error_slice())
        place = map(index -> index < 0 ? nothing : index + 1, indices)
        residual = last_error_residual()
        name = Symbol(unsafe_string(status_name(status)))
        message = unsafe_string(last_error_from(1))
        return TercetError(name, message, place..., isnan(residual) ? nothing : residual)
    finally
        GC.enable_finalizers(true)
    end
end
