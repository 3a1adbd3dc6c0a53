@testset "a Gaussian fit finds the centres, and their number" begin
    fit = fit_gaussian(B, 3)
    noise = B - CENTRES[:, B_LABELS]'
    @test miss(fit, CENTRES) < 0.2 && gap(fit.covariance, noise' * noise / 2000) < 0.05
    @test issorted(fit.means[1, :])
    @test count(predict(reorder(fit, CENTRES), B) .== B_LABELS) > 0.97 * 2000
    @test miss(fit_gaussian(B), fit.means) < 1e-3
    @test length(fit_gaussian(B; max_count = 2, criterion = :bic).weights) == 2
end

@testset "the criteria follow from the log-likelihood" begin
    fit = fit_gaussian(B, 3)
    @test loglikelihood(fit) ≈ loglikelihood(fit, B)
    @test (nobs(fit), dof(fit)) == (2000, 2 + 9 + 6)
    @test bic(fit) ≈ dof(fit) * log(2000) - 2 * loglikelihood(fit)
    @test aic(fit) ≈ 2 * dof(fit) - 2 * loglikelihood(fit)
    @test occursin(r"means.*stop_reason +converged"s, repr("text/plain", fit))
end

@testset "Old Faithful reaches its best known optimum" begin
    @test loglikelihood(fit_gaussian(read_table("faithful"), 3)) ≈ -1126.316 atol = 0.05
end

@testset "weights count rows" begin
    weights = [fill(2, 500); fill(1, 1000); fill(0, 500)]
    repeated = fit_gaussian(B[[1:500; 1:1500], :], 3)
    @test loglikelihood(fit_gaussian(B, 3; weights)) ≈ loglikelihood(repeated) atol = 2e-3
end

@testset "every kind of warm start keeps its order" begin
    some_labels = [row % 2 == 0 ? missing : row % 3 == 0 ? 0 : B_LABELS[row] for row in 1:2000]
    parameters = (weights = WEIGHTS, means = CENTRES, covariance = I(3))
    for start in (MODEL, parameters, B_LABELS, some_labels)
        @test gap(fit_gaussian(B, 3; start).means, CENTRES) < 0.2
    end
    @test_throws TercetError fit_gaussian(B, 3; start = B_LABELS[2:end])
    @test_throws TercetError fit_gaussian(B[:, 1:2], 3; start = MODEL)
    @test_throws TypeError fit_gaussian(B, 3; start = CENTRES)
end

@testset "a background takes scattered outliers" begin
    X = [B; 60 * rand(Xoshiro(1), 100, 3) .- 30]
    fit = fit_gaussian(X, 3; background = true)
    @test miss(fit, CENTRES) < 0.2
    @test fit.background.weight ≈ 100 / 2100 atol = 0.01
end

@testset "standard errors are near those with known labels" begin
    fit = reorder(estimate_errors(fit_gaussian(B, 3), B), CENTRES)
    errors = stderror(fit)
    @test all(0.9 .< errors.means .* sqrt.(2000 * WEIGHTS') .< 1.3)
    @test all(0.9 .< errors.weights ./ sqrt.(WEIGHTS .* (1 .- WEIGHTS) / 2000) .< 1.3)
    @test size(errors.covariance) == (3, 3)
end

@testset "a deconvolution finds the centres under Laplace noise" begin
    X, _ = draw(30_000; noise = laplace)
    fit = reorder(deconvolve(X, 3), CENTRES)
    errors = stderror(fit)
    @test all(abs.(fit.means - CENTRES) .< 4 * errors.means .< 0.2)
    @test all(abs.(fit.weights - WEIGHTS) .< 4 * errors.weights)
    @test errors.covariance === nothing
    @test length(deconvolve(X).weights) == 3
end

@testset "QPSK cannot be deconvolved, but can be fitted" begin
    rng = Xoshiro(1)
    z = rand(rng, ComplexF32[1, im, -1, -im], 20_000) + 0.2f0 * randn(rng, ComplexF32, 20_000)
    @test refusal(() -> deconvolve(z, 4)).status == :not_identifiable
    @test miss(fit_gaussian(z, 4), [1 0 -1 0; 0 1 0 -1]) < 0.02
end

@testset "C gives the same bits for the same seed, and loads what Julia saved" begin
    if haskey(ENV, "TERCET_C_TWIN")
        mktempdir() do folder
            write(joinpath(folder, "rows"), B)
            Tercet.save(joinpath(folder, "model"), MODEL)
            run(Cmd(`$(ENV["TERCET_C_TWIN"]) 2000 3 3 7`; dir = folder))
            from_c(name) = Tercet.load(joinpath(folder, name))
            @test from_c("cumulant") == third_cumulant(B)
            @test from_c("decomposition") == decompose(third_cumulant(B), 3; seed = 7)
            @test from_c("gaussian") == fit_gaussian(B, 3; seed = 7)
            @test from_c("deconvolution") == deconvolve(B, 3; seed = 7)
            simulated = read!(joinpath(folder, "simulated"), similar(B))
            @test simulated == simulate(MODEL, 2000; seed = 7).X
        end
    else
        skip("the comparison with C, whose program check.sh builds")
    end
end
