using LinearAlgebra, Random, Tercet, Test

const CHECKOUT = normpath(@__DIR__, "..", "..", "..")

const CENTRES = [0.0 5 0; 0 0 4; 0 0 2]
const WEIGHTS = [0.5, 0.3, 0.2]

"Rows around the columns of `centres`, in random order, with their labels."
function draw(
    rows::Int, centres::Matrix = CENTRES, weights::Vector = WEIGHTS; seed::Int = 1, noise = randn
)::Tuple{Matrix{Float64},Vector{Int}}
    rng, bounds = Xoshiro(seed), cumsum(weights)[1:(end - 1)]
    labels = [searchsortedfirst(bounds, rand(rng)) for _ in 1:rows]
    return Matrix(centres[:, labels]') + noise(rng, rows, size(centres, 1)), labels
end

"Noise of unit variance that is symmetric, but not Gaussian."
laplace(rng::AbstractRNG, shape::Int...)::Array{Float64} =
    (randexp(rng, shape...) - randexp(rng, shape...)) / sqrt(2)

const B, B_LABELS = draw(2000)
const MODEL = Mixture(WEIGHTS, CENTRES, [1.0 0.3 0; 0.3 2 0; 0 0 0.5])

"The largest difference between entries."
gap(a::AbstractArray, b::AbstractArray)::Float64 = size(a) == size(b) ? maximum(abs, a - b) : Inf

"How far a fit's means are from the given centres, in any order."
miss(fit::Mixture, centres::AbstractMatrix)::Float64 = match_components(fit.means, centres).distance

"Tests that the fits of three centres to `source`, which holds the rows `X`, are those in memory."
function test_fits_match(source::Any, X::Matrix{Float64})::Nothing
    fit = fit_gaussian(X, 3)
    @test loglikelihood(fit_gaussian(source, 3)) ≈ loglikelihood(fit) atol = 1e-6 * size(X, 1)
    @test stderror(estimate_errors(fit, source)).means ≈ stderror(estimate_errors(fit, X)).means
    blind = deconvolve(X, 3)
    other = reorder(deconvolve(source, 3), blind)
    @test all(abs.(other.means - blind.means) .< stderror(blind).means)
    return nothing
end

"The error that `job` must throw."
function refusal(job::Function)::TercetError
    try
        job()
    catch failure
        failure isa TercetError ? (return failure) : rethrow()
    end
    error("the call was not refused")
end

function naive_cumulant(X::AbstractMatrix)::Array{Float64,3}
    n, dim = size(X)
    Y = X .- sum(X; dims = 1) / n
    sums = [sum(Y[:, i] .* Y[:, j] .* Y[:, k]) for i in 1:dim, j in 1:dim, k in 1:dim]
    return sums * n / ((n - 1) * (n - 2))
end

function read_table(name::String)::Matrix{Float64}
    lines = filter(!startswith('#'), readlines(joinpath(@__DIR__, "data", "$name.csv")))
    return stack(line -> parse.(Float64, split(line, ',')), lines; dims = 1)
end

in_blocks(X::Matrix, rows::Int)::Vector =
    [view(X, range, :) for range in Iterators.partition(axes(X, 1), rows)]

"Runs a script of programs/ in a Julia of its own."
function program(name::String, arguments::String...)::Cmd
    script = joinpath(@__DIR__, "programs", name)
    return `$(Base.julia_cmd()) --project=$(Base.active_project()) $script $arguments`
end

"A call that runs until it is stopped, or for `seconds`."
function endless(; seconds::Real = 60, keywords...)::Decomposition
    T = sum_of_cubes(randn(Xoshiro(1), 12, 16))
    settings = (method = :paper, overcompleteness = 5, trials = 10^9, time_limit = seconds)
    return decompose(T, 16; settings..., keywords...)
end

function skip(reason::String)::Nothing
    println("skipped: ", reason)
    @test false skip = true
    return nothing
end
