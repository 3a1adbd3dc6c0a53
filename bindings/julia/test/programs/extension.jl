# The extension, against a stand-in for StatsAPI: the tests run without a registry.

using Test

const FUNCTIONS = (:loglikelihood, :bic, :aic, :dof, :nobs, :stderror, :predict, :predict!)

stand_in = mkpath(joinpath(mktempdir(), "StatsAPI", "src"))
write(
    joinpath(stand_in, "..", "Project.toml"),
    "name = \"StatsAPI\"\nuuid = \"82ae8749-77ed-4fe6-ae5f-f523153014b0\"\n",
)
declarations = join("function $name end\n" for name in FUNCTIONS)
write(joinpath(stand_in, "StatsAPI.jl"), "module StatsAPI\n$(declarations)end\n")
push!(LOAD_PATH, normpath(stand_in, "..", ".."))

using Tercet
import StatsAPI

@testset "StatsAPI's functions give Tercet's results" begin
    X = simulate(Mixture([1, 2], [0 5; 0 1], [1 0; 0 1]), 500).X
    fit = estimate_errors(fit_gaussian(X, 2), X)
    for name in (:loglikelihood, :bic, :aic, :dof, :nobs, :stderror)
        @test getglobal(StatsAPI, name)(fit) == getglobal(Tercet, name)(fit)
    end
    @test StatsAPI.predict(fit, X'; dims = 2) == predict(fit, X)
    @test StatsAPI.predict!(zeros(Int32, 500), fit, X) == predict(fit, X)
    @test StatsAPI.loglikelihood(fit, X) == loglikelihood(fit, X)
    @test StatsAPI.nobs(Moments(X)) == 500
end
