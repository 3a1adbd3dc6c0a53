"The weighted density of each component (a column) at each row."
function naive_joint(model::Mixture, X::Matrix{Float64})::Matrix{Float64}
    density(r) = exp(-dot(r, model.covariance \ r) / 2) / sqrt(det(2π * model.covariance))
    return [density(x - mean) for x in eachrow(X), mean in eachcol(model.means)] .* model.weights'
end

@testset "scores are those of the Gaussian density" begin
    joint = naive_joint(MODEL, B)
    total = vec(sum(joint; dims = 2))
    @test predict(MODEL, B) == argmax.(eachrow(joint))
    @test posteriors(MODEL, B) ≈ joint ./ total
    @test log_densities(MODEL, B) ≈ log.(total)
    @test loglikelihood(MODEL, B) ≈ sum(log, total)
    @test loglikelihood(MODEL, B; weights = B_LABELS) ≈ sum(B_LABELS .* log.(total))
    @test denoise(MODEL, B) ≈ (joint ./ total) * CENTRES'
    @test denoise(MODEL, B'; dims = 2) == denoise(MODEL, B)'
    (; centre, directions, separations) = discriminant(MODEL)
    @test project(MODEL, B) ≈ (B .- centre') * directions
    @test length(separations) == 2 && issorted(separations; rev = true)
    @test size(posteriors(MODEL, zeros(0, 3))) == (0, 3) && isempty(predict(MODEL, zeros(0, 3)))
end

@testset "one variable and complex signals use vectors" begin
    levels = Mixture([1, 1], [-1, 1], 0.01)
    @test levels.means == [-1 1] && levels.weights == [0.5, 0.5]
    @test denoise(levels, [-0.9, 1.2]) ≈ [-1, 1]
    constellation = Mixture(ones(4), [1, im, -1, -im], 0.01 * I(2))
    @test denoise(constellation, ComplexF32[0.1 + 0.9im, -1.1]) ≈ [im, -1]
end

@testset "the background is the last class" begin
    background = (weight = 0.1, log_density = -15.0)
    model = Mixture(WEIGHTS, CENTRES, I(3); background)
    @test model.background == background && MODEL.background === nothing
    @test model.weights ≈ 0.9 * WEIGHTS
    @test predict(model, [5 0 0; 50 50 50]) == [2, 4]
    @test posteriors(model, [50 50 50]) ≈ [0 0 0 1]
    @test occursin("background", repr("text/plain", model))
end

@testset "frames give the same results and allocate nothing" begin
    allocated(job!::F, out, X) where {F} = @allocated job!(out, MODEL, X)
    frame = view(Float32.(B), 11:74, :)
    jobs = (predict => predict!, posteriors => posteriors!, log_densities => log_densities!)
    for (job, job!) in (jobs..., denoise => denoise!)
        wanted = job(MODEL, frame)
        out = zero(wanted)
        @test job!(out, MODEL, frame) === out && out == wanted
        allocated(job!, out, frame)
        @test allocated(job!, out, frame) == 0
        @test_throws DimensionMismatch job!(out, MODEL, B)
    end
    @test posteriors!(zeros(3, 64), MODEL, frame'; dims = 2) == posteriors(MODEL, frame)'
    @test_throws "contiguous" log_densities!(view(zeros(128), 1:2:128), MODEL, frame)
    @test_throws "overlap" denoise!(B, MODEL, B)
end

@testset "simulated rows follow the model, and rand follows Julia's generator" begin
    (; X, labels) = simulate(MODEL, 40_000; seed = 1)
    noise = X - CENTRES[:, labels]'
    @test gap(noise' * noise / 40_000, MODEL.covariance) < 0.06
    @test gap([count(==(label), labels) for label in 1:3] / 40_000, WEIGHTS) < 0.01
    @test simulate(MODEL, 40_000; seed = 1, dims = 2).X == X'
    @test rand(Xoshiro(1), MODEL, 5) == rand(Xoshiro(1), MODEL, 5) != rand(Xoshiro(2), MODEL, 5)
    @test rand(MODEL, 5) != rand(MODEL, 5)
    @test (Random.seed!(1); rand(MODEL)) == (Random.seed!(1); vec(rand(MODEL, 1)))
    @test size(rand(MODEL, 7; dims = 2)) == (3, 7) && size(rand(MODEL, 0)) == (0, 3)
end

@testset "a mixture is reordered to a reference" begin
    reordered = reorder(MODEL, CENTRES[:, [3, 1, 2]] .+ 0.1)
    @test reordered.weights ≈ WEIGHTS[[3, 1, 2]]
    @test reorder(reordered, MODEL).means == CENTRES
end

@testset "bad parameters and wrong shapes are refused" begin
    @test_throws DimensionMismatch Mixture([1, 1], CENTRES, I(3))
    @test_throws DimensionMismatch Mixture(WEIGHTS, CENTRES, I(2))
    @test_throws TercetError Mixture(WEIGHTS, CENTRES, -I(3))
    @test_throws TercetError reorder(MODEL, CENTRES[1:2, :])
    @test_throws "2 columns" predict(MODEL, B[:, 1:2])
    @test_throws ArgumentError predict(MODEL, Blocks([B]))
    @test refusal(() -> stderror(MODEL)).status == :unavailable
    @test refusal(() -> bic(MODEL)).status == :unavailable
end

@testset "a large mixture is shown in a few lines" begin
    large = Mixture(ones(50), randn(Xoshiro(1), 100, 50), I(100))
    @test repr(large) == "Mixture of 50 components in 100 dimensions"
    @test count('\n', repr("text/plain", large; context = :limit => true)) < 30
end
