const Start = Union{Mixture,NamedTuple,AbstractVector{<:Union{Integer,Missing}},Nothing}

set_start!(::Call, ::Nothing)::Nothing = nothing
set_start!(call::Call, start::Mixture)::Nothing = C.options_set_start_mixture(call, start.handle)

function set_start!(call::Call, (; weights, means, covariance)::NamedTuple)::Nothing
    return C.options_set_start_parameters(call, parameters(weights, means, covariance)...)
end

function set_start!(call::Call, labels::AbstractVector)::Nothing
    from_zero = Int32[coalesce(label, 0) - 1 for label in labels]
    return C.options_set_start_labels(call, from_zero, length(from_zero))
end

function fit(fitter::F, X::Any, count::Integer; start::Start = nothing, keywords...) where {F}
    return with_rows(X; keywords...) do rows, call
        set_start!(call, start)
        Mixture(make(C.Mixture, fitter, rows, count, call))
    end
end

function fit(fitter::F, moments::Moments, count::Integer; options...) where {F}
    return with_options(options) do call
        exclusively(handle -> Mixture(make(C.Mixture, fitter, handle, count, call)), moments)
    end
end

"""
    fit_gaussian(X, [k]; dims = 1, weights, start, options...) -> Mixture
    fit_gaussian(moments, [k]; options...)

Fits `k` Gaussian components with one shared covariance, by searching for the greatest likelihood.
Left out, `k` is chosen (see the options `min_count`, `max_count` and `criterion`).
`background = true` adds a uniform component for scattered outliers. See [`Tercet`](@ref) for the
forms of `X` and the other options.

The means are ordered by rising first coordinate, unless `start` gives an order. That is a
[`Mixture`](@ref), `(; weights, means, covariance)`, or a label for each row, where 0 or `missing`
means "not known".

From [`Moments`](@ref) alone the fit is less precise, and needs `5 ≤ k ≤ dim + 1`.

```julia
X = [randn(700, 2); randn(300, 2) .+ [5 1]]
fit = fit_gaussian(X, 2)
fit.means, predict(fit, X), bic(fit)
```
"""
function fit_gaussian(X::Any, k::Integer = 0; keywords...)::Mixture
    return fit(X isa Moments ? C.moments_fit_gaussian : C.fit_gaussian, X, k; keywords...)
end

"""
    deconvolve(X, [k]; dims = 1, weights, start, options...) -> Mixture
    deconvolve(moments, [k]; options...)

Blind deconvolution: finds `k` centres and their weights under noise of any law that is symmetric
about zero. Each row is one centre plus noise; this is not channel equalisation. Left out, `k` is
the smallest that fits. The arguments are those of [`fit_gaussian`](@ref), and the result has
[`stderror`](@ref) if its model fits.

Where the data cannot determine the answer, as for QPSK or two equal weights, it throws a
[`TercetError`](@ref) whose status is `:not_identifiable`.
"""
function deconvolve(X::Any, k::Integer = 0; keywords...)::Mixture
    return fit(X isa Moments ? C.moments_deconvolve : C.deconvolve, X, k; keywords...)
end

"""
    estimate_errors(fit, X; dims = 1, weights, options...) -> Mixture

A copy of a Gaussian fit that has [`stderror`](@ref), from one more pass over the rows that it was
fitted to.
"""
function estimate_errors(fit::Mixture, X::Any; keywords...)::Mixture
    return with_rows(X; keywords...) do rows, call
        Mixture(make(C.Mixture, C.mixture_estimate_errors, fit.handle, rows, call))
    end
end
