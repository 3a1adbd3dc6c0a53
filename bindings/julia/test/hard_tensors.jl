# Inputs that have broken similar libraries: cumulants, decompositions and prediction.

place(failure::TercetError)::Tuple = (failure.status, failure.row, failure.column, failure.slice)

@testset "the cumulant ignores offsets, units and order" begin
    wanted, scales = naive_cumulant(B), [1e-6, 1, 1e6]
    @test third_cumulant(Float32.(B .+ 2e4)) ≈ wanted rtol = 1e-3
    @test third_cumulant(B .+ 1e9) ≈ wanted rtol = 1e-6
    @test third_cumulant(B .* scales') ./ Array(sum_of_cubes(scales)) ≈ wanted
    @test all(third_cumulant(B * scale) / scale^3 ≈ wanted for scale in (1e-90, 1e90))
    @test third_cumulant(B[end:-1:1, [3, 1, 2]]) ≈ wanted[[3, 1, 2], [3, 1, 2], [3, 1, 2]]
    @test iszero(third_cumulant([B fill(4096.1, 2000)])[4, :, :])
end

@testset "the cumulant is exact on small cases, and drops no glitch" begin
    @test only(third_cumulant(fill(4096.1, 333))) === 0.0
    @test only(third_cumulant([0, 0, 3])) ≈ 9 rtol = 1e-15
    @test third_cumulant([B; 1e3 1e3 1e3]) ≈ naive_cumulant([B; 1e3 1e3 1e3])
end

@testset "too few rows and too many columns are refused" begin
    @test_throws r"\b(3|more than 2)\b" third_cumulant(zeros(0, 3))
    @test refusal(() -> third_cumulant([1.0, 2.0])).status == :too_few_rows
    failure = refusal(() -> third_cumulant(zeros(10, 5000)))
    @test failure.status == :limit_exceeded && count(r"\d GiB", failure.message) == 2
end

@testset "$value is refused at its place, counted from 1" for value in (NaN, -Inf, missing)
    X, weights = [B[1:6, :]; 0 value 0; B], [1; 1; value; ones(1997)]
    for job in (third_cumulant, Moments)
        @test place(refusal(() -> job(X))) == (:not_finite, 7, 2, nothing)
        @test_throws "row 7, column 2" job(X)
        @test_throws "row 7, column 2 (with dims = 2" job(X'; dims = 2)
        @test_throws "row 3" job(B; weights)
    end
    @test_throws "row 3" loglikelihood(MODEL, B; weights)
    dense = [(i, j, k) == (1, 2, 3) ? value : 0.0 for i in 1:3, j in 1:3, k in 1:3]
    @test_throws "(1, 2, 3)" decompose(dense)
    @test place(refusal(() -> decompose(dense))) == (:not_finite, 1, 2, 3)
end

@testset "in prediction, only the row with $value is missing" for value in (NaN, Inf, missing)
    X = [B[1:1, :]; 0 value 0; B[3:3, :]]
    @test predict(MODEL, X) == predict(MODEL, B[1:3, :]) .* [1, 0, 1]
    for job in (posteriors, log_densities, denoise, project)
        result = job(MODEL, X)
        @test all(isnan, result[2, :]) && result[[1, 3], :] == job(MODEL, B[1:3, :])[[1, 3], :]
    end
end

@testset "an asymmetric tensor is refused, unless it is rounding or the caller says so" begin
    A = Array(sum_of_cubes(randn(Xoshiro(1), 4, 3)))
    rounded = Float32.(A .* (1 .+ 1e-7 * randn(Xoshiro(2), 4, 4, 4)))
    @test SymmetricTensor(rounded) ≈ A rtol = 1e-6
    changed = copy(A)
    changed[1, 2, 4] += 6
    @test refusal(() -> decompose(changed)).status == :not_symmetric
    @test_throws "(1, 2, 4)" decompose(changed)
    @test SymmetricTensor(changed; symmetrize = true)[4, 1, 2] ≈ A[1, 2, 4] + 1
end

@testset "a decomposition is the same in any units" begin
    A = randn(Xoshiro(3), 6, 7)
    for scale in (1e-90, 1e90, [1e-6, 1, 1e6, 1, 1, 1])
        result = decompose(sum_of_cubes(scale .* A), 7)
        @test match_components(result.components ./ scale, A).distance < 1e-6
    end
end

@testset "a rank that is too high gives the true terms, with their signs" begin
    @test decompose(sum_of_cubes([1, 2, 3]), 3).components ≈ [1; 2; 3;;]
    nothing_left = decompose(zeros(3, 3, 3), 2)
    @test size(nothing_left.components) == (3, 0) && iszero(SymmetricTensor(nothing_left))
    @test occursin("rank 0", repr("text/plain", nothing_left))
    negative = zeros(Int, 2, 2, 2)
    negative[1, 1, 1], negative[2, 2, 2] = -3, -1
    @test decompose(negative, 2).components ≈ [-cbrt(3) 0; 0 -1]
end

@testset "the verdict tells diverging and ambiguous fits" begin
    border = SymmetricTensor([0, 1, 0, 0], 2)
    result = decompose(border, 2)
    @test result.verdict == "diverging" && all(norm.(eachcol(result.components)) .< 10)
    @test result.residual ≈ norm(SymmetricTensor(result) - border) / norm(border) rtol = 1e-6
    generic = decompose(SymmetricTensor(randn(Xoshiro(4), 10), 3), 4)
    @test generic.exact && generic.verdict == "not_unique"
end

@testset "one seed gives the same bits on one and two threads" begin
    X = randn(Xoshiro(5), 50_000, 20) .^ 2
    T = sum_of_cubes(randn(Xoshiro(6), 20, 35))
    @test packed(third_cumulant(X; threads = 1)) == packed(third_cumulant(X; threads = 2))
    @test decompose(T, 35; seed = 3, threads = 1) == decompose(T, 35; seed = 3, threads = 2)
    @test simulate(MODEL, 10^5; threads = 1) == simulate(MODEL, 10^5; threads = 2)
end
