# julia --threads=3 --project=bindings/julia bindings/julia/test/runtests.jl [SUITE...]

using Distributed, Serialization

include("support.jl")

const SUITES = [
    "header", "quality", "arrays", "tensors", "mixtures", "fits", "options", "threads", "moments",
    "blocks", "shards", "storage", "hard_tensors", "hard_mixtures",
]

@testset verbose = true "Tercet" begin
    @testset "$suite" for suite in (isempty(ARGS) ? SUITES : ARGS)
        include("$suite.jl")
    end
end
