"Makes the functions of StatsAPI, and so of StatsBase and Distributions, work on Tercet's results."
module TercetStatsAPIExt

using StatsAPI: StatsAPI
using Tercet: Tercet, Mixture, Moments

for name in (:loglikelihood, :bic, :aic, :dof, :nobs, :stderror)
    @eval StatsAPI.$name(fit::Mixture) = Tercet.$name(fit)
end

for name in (:predict, :loglikelihood)
    @eval StatsAPI.$name(fit::Mixture, X::Any; keywords...) = Tercet.$name(fit, X; keywords...)
end

function StatsAPI.predict!(out::AbstractVector{Int32}, fit::Mixture, X::Any; dims::Integer = 1)
    return Tercet.predict!(out, fit, X; dims)
end

StatsAPI.nobs(moments::Moments)::Float64 = Tercet.nobs(moments)

end
