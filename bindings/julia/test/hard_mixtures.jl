# Inputs that have broken similar libraries: mixtures. On each, the Gaussian fit must be right,
# and the deconvolution right or refused.

const B_FIT = fit_gaussian(B, 3)
const REFUSALS = (:not_identifiable, :too_few_rows, :not_converged)

"Whether the deconvolution refuses, or its means are within `allowed` of the centres."
function right_or_refused(
    X::AbstractArray, centres::AbstractMatrix, allowed::Real; back = identity, keywords...
)::Bool
    try
        fit = deconvolve(X, size(centres, 2); keywords...)
        return match_components(back(fit.means), centres).distance < allowed
    catch failure
        failure isa TercetError && failure.status in REFUSALS || rethrow()
        return true
    end
end

is_finite(fit::Mixture)::Bool = all(isfinite, [fit.weights; vec(fit.means); vec(fit.covariance)])

# Each is a changed B, with the map that takes its means back to B's.
const VARIANTS = [
    "an offset in Float32" => (Float32.(B .+ 2e4), means -> means .- 2e4),
    "an offset of 1e9" => (B .+ 1e9, means -> means .- 1e9),
    "unequal units" => (B .* [1e-6 1 1e6], means -> means ./ [1e-6, 1, 1e6]),
    "huge units" => (B * 1e120, means -> means / 1e120),
    "tiny units" => (B * 1e-120, means -> means / 1e-120),
    "sorted rows" => (B[sortperm(B_LABELS), :], identity),
    "reordered columns" => (B[:, [3, 1, 2]], means -> means[[2, 3, 1], :]),
    "another layout" => (permutedims(B)', identity),
    "a reversed view" => (view(B, 2000:-1:1, :), identity),
    "whole numbers" => (round.(Int, 1000 * B), means -> means / 1000),
    "a constant column" => ([B fill(7.3, 2000)], means -> means[1:3, :]),
    "a dependent column" => ([B B * [1, -2, 0.5]], means -> means[1:3, :]),
]

@testset "B with $name gives B's fit" for (name, (X, back)) in VARIANTS
    fit = fit_gaussian(X, 3)
    (; order, distance) = match_components(back(fit.means), B_FIT.means)
    @test distance < 2e-3 && fit.rank == 3
    @test count(predict(fit, X) .== order[predict(B_FIT, Matrix(back(X')'))]) >= 1998
    errors = stderror(estimate_errors(fit, X)).weights[order]
    @test errors ≈ stderror(estimate_errors(B_FIT, B)).weights rtol = 1e-2
    @test right_or_refused(X, CENTRES, 0.35; back)
end

@testset "a complex vector gives the fit of its columns I and Q" begin
    z = complex.(B[:, 1], B[:, 2])
    @test fit_gaussian(z, 3).means ≈ fit_gaussian(B[:, 1:2], 3).means
    @test right_or_refused(z, CENTRES[1:2, :], 0.35)
end

@testset "a split along a column of 0s and 1s does not win" begin
    X = [B rand(Xoshiro(2), 0:1, 2000)]
    for fit in (fit_gaussian(X, 3), fit_gaussian(X))
        @test !fit.collapsed && match_components(fit.means[1:3, :], CENTRES).distance < 0.2
    end
    @test right_or_refused(X, CENTRES, 0.35; back = means -> means[1:3, :])
    cars = fit_gaussian(read_table("mtcars"), 3)
    deviations = sqrt.(diag(Moments(read_table("mtcars")).covariance))
    @test !cars.collapsed && eigmin(Symmetric(cars.covariance ./ (deviations * deviations'))) > 1e-4
end

@testset "a glitch is set aside and counted" begin
    X = [B; 600 600 600]
    fit = fit_gaussian(X, 3)
    @test fit.glitches == 1 && miss(fit, B_FIT.means) < 2e-3
    @test right_or_refused(X, CENTRES, 0.35)
    recording = joinpath(CHECKOUT, "..", "shared", "data", "qubit_iq.f32")
    if isfile(recording)
        shots = reinterpret(ComplexF32, read(recording))
        shots[1000] = 60 + 60im
        states = [-0.075 0.548 0.050; 0.031 -0.192 -0.711]
        fit = fit_gaussian(shots, 3)
        @test fit.glitches == 1 && miss(fit, states) < 0.03
        @test right_or_refused(shots, states, 0.03)
    else
        skip("the qubit recording, which is not there")
    end
end

@testset "centres without noise give those centres" begin
    X = Matrix(CENTRES[:, [fill(1, 50); fill(2, 30); fill(3, 20)]]')
    fit = reorder(fit_gaussian(X, 3), CENTRES)
    @test fit.means ≈ CENTRES && fit.weights ≈ WEIGHTS && fit.collapsed
    @test is_finite(fit) && isfinite(loglikelihood(fit)) && all(isfinite, posteriors(fit, X))
    @test right_or_refused(X, CENTRES, 1e-6)
end

@testset "copies of one value get a centre" begin
    x = [randn(Xoshiro(3), 150); fill(8, 20)]
    fit = fit_gaussian(x, 2)
    @test is_finite(fit) && isapprox(fit.means[2], 8; atol = 1e-3)
    @test right_or_refused(x, [0 8], 0.5)
end

@testset "small and narrow clusters give the same fit for every seed" begin
    rng = Xoshiro(4)
    few = [randn(rng, 25, 2); [5 -4] .+ 0.3 * randn(rng, 2, 2)]
    narrow = [fill(0.1, 250); fill(0.2, 750)] + 0.01 * randn(rng, 1000)
    for (X, centres, noise) in ((few, [0 5; 0 -4], 1.0), (narrow, [0.1 0.2], 0.01))
        fits = [fit_gaussian(X, 2; seed) for seed in 1:200]
        @test miss(fits[1], centres) < noise
        @test maximum(fit -> miss(fit, fits[1].means), fits) < 1e-3 * noise
        @test all(right_or_refused(X, centres, noise; seed) for seed in 1:5)
    end
end

@testset "a split of $weight along the narrowest direction is found" for weight in (0.7, 0.5)
    centres, deviations = [[0 6.0]; zeros(29, 2)], [1; fill(40, 29)]
    rotation = Matrix(qr(randn(Xoshiro(5), 30, 30)).Q)
    unmixed, labels = draw(20_000, centres, [weight, 1 - weight])
    X = (unmixed .* deviations') * rotation'
    back(means) = rotation' * means ./ deviations
    for fit in (fit_gaussian(X, 2), fit_gaussian(X))
        (; order, distance) = match_components(back(fit.means), centres)
        @test distance < 0.2 && count(predict(fit, X) .== order[labels]) > 0.99 * 20_000
    end
    @test right_or_refused(X, centres, 0.35; back)
end

@testset "a warm start whose means are equal separates" begin
    start = Mixture(ones(3), ones(3, 3), I(3))
    @test miss(fit_gaussian(B, 3; start), B_FIT.means) < 2e-3
    @test right_or_refused(B, CENTRES, 0.35; start)
end

@testset "a far row has a finite score in 300 dimensions" begin
    centres = [zeros(300) fill(1.0, 300)]
    X = 1e-3 * first(draw(3000, centres, [0.6, 0.4]))
    fit = fit_gaussian(X, 2)
    far = [10 zeros(1, 299)]
    @test miss(fit, 1e-3 * centres) < 1e-3
    @test isfinite(only(log_densities(fit, far))) && sum(posteriors(fit, far)) ≈ 1
    @test right_or_refused(X, 1e-3 * centres, 1e-3)
end

@testset "$job refuses NaN, infinity and too few rows" for job in (fit_gaussian, deconvolve)
    for value in (NaN, Inf, missing)
        @test_throws "row 7, column 2" job([B[1:6, :]; 0 value 0; B], 3)
        @test_throws "row 3" job(B, 3; weights = [1; 1; value; ones(1997)])
    end
    for X in (randn(Xoshiro(6), 12, 20), repeat([1.0 2; 3 4], 500), zeros(0, 3))
        failure = refusal(() -> job(X, 3))
        @test failure.status == :too_few_rows && occursin(r"\d", failure.message)
    end
end

const LONG = first(draw(200_000; noise = laplace))

@testset "one seed gives the same bits on one and two threads" begin
    for job in (fit_gaussian, deconvolve)
        @test job(LONG, 3; seed = 3, threads = 1) == job(LONG, 3; seed = 3, threads = 2)
    end
end

Sys.islinux() && @testset "a child that is forked after a threaded fit finishes its own" begin
    @test success(pipeline(program("forked.jl"); stderr))
end
