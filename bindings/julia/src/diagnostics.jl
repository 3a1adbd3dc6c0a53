# What a result says about itself. The library lists the names, so a new one needs nothing here.

const Result = Union{Mixture,Decomposition}
const Diagnostic = Union{Bool,Int64,Float64,String,Vector{Float64}}

"Entries that point into the result, which the caller keeps alive."
function diagnostic_table(result::Result)::Vector{C.Diagnostic}
    lister = result isa Mixture ? C.mixture_diagnostics : C.decomposition_diagnostics
    entries, count = Ref{Ptr{C.Diagnostic}}(C_NULL), Ref{Int64}(0)
    lister(getfield(result, :handle), entries, count)
    return unsafe_load.(entries[], 1:count[])
end

name_of(entry::C.Diagnostic)::Symbol = Symbol(unsafe_string(entry.name))

function value_of(entry::C.Diagnostic)::Diagnostic
    entry.type == C.VALUE_FLAG && return entry.integer != 0
    entry.type == C.VALUE_INT && return entry.integer
    entry.type == C.VALUE_TEXT && return unsafe_string(entry.text)
    entry.type == C.VALUE_REALS && return unsafe_load.(entry.reals, 1:entry.length)
    return entry.real
end

function diagnostic_pairs(result::Result)::Vector{Pair{Symbol,Diagnostic}}
    return GC.@preserve result Pair{Symbol,Diagnostic}[
        name_of(entry) => value_of(entry) for entry in diagnostic_table(result)
    ]
end

"""
    diagnostics(result) -> NamedTuple

All that a [`Mixture`](@ref) or [`Decomposition`](@ref) says about itself, such as why the search
stopped. Each is also a property: `fit.stop_reason`.
"""
diagnostics(result::Result)::NamedTuple = (; diagnostic_pairs(result)...)

"Throws, with the names that the result has, if it lacks this one."
function real_diagnostic(result::Result, name::Symbol)::Float64
    getter = result isa Mixture ? C.mixture_get_real : C.decomposition_get_real
    return read_real(getter, getfield(result, :handle), name)
end

function diagnostic(result::Result, name::Symbol)::Diagnostic
    GC.@preserve result for entry in diagnostic_table(result)
        name_of(entry) === name && return value_of(entry)
    end
    return real_diagnostic(result, name)
end

@inline function Base.getproperty(result::Result, name::Symbol)
    return hasfield(typeof(result), name) ? getfield(result, name) : diagnostic(result, name)
end

function Base.propertynames(result::Result, private::Bool = false)::Vector{Symbol}
    fields = [name for name in fieldnames(typeof(result)) if private || name !== :handle]
    return union(fields, first.(diagnostic_pairs(result)))
end

"""
    loglikelihood(fit)
    loglikelihood(mixture, X; dims = 1, weights, options...)

The log-likelihood that a Gaussian fit reached, or that of the rows `X` under any mixture.
"""
loglikelihood(fit::Mixture)::Float64 = real_diagnostic(fit, :log_likelihood)

"""
    bic(fit)

The Bayesian information criterion of a Gaussian fit. Lower is better.
"""
bic(fit::Mixture)::Float64 = real_diagnostic(fit, :bic)

"""
    aic(fit)

Akaike's information criterion of a Gaussian fit. Lower is better.
"""
aic(fit::Mixture)::Float64 = real_diagnostic(fit, :aic)

"""
    dof(fit)

The number of free parameters of a Gaussian fit.
"""
dof(fit::Mixture)::Int = real_diagnostic(fit, :degrees_of_freedom)

"""
    nobs(fit)
    nobs(moments)

The number of rows that were used, each counted by its weight.
"""
nobs(fit::Mixture)::Float64 = real_diagnostic(fit, :rows)
