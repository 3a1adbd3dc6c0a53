cubes(A::Matrix)::Array{Float64,3} =
    [sum(A[i, :] .* A[j, :] .* A[k, :]) for i in axes(A, 1), j in axes(A, 1), k in axes(A, 1)]

@testset "a packed tensor is an array" begin
    A = randn(Xoshiro(1), 5, 3)
    T, dense = sum_of_cubes(A), cubes(A)
    @test T isa AbstractArray{Float64,3} && size(T) == (5, 5, 5)
    @test T ≈ dense
    @test [T[index] for index in eachindex(T)] == Array(T) == collect(T)
    @test T[:, :, 2] ≈ dense[:, :, 2] && sum(T) ≈ sum(dense) && 2 .* T ≈ 2 * dense
    @test norm(T) ≈ norm(dense) && norm(T, 1) ≈ norm(dense, 1)
    @test packed(T) == [T[i, j, k] for i in 1:5 for j in 1:i for k in 1:j]
    @test SymmetricTensor(packed(T), 5) == T
    @test SymmetricTensor(dense) ≈ T
    @test contract(T, 1:5) ≈ sum(k * dense[:, :, k] for k in 1:5)
    @test startswith(repr("text/plain", T), "5×5×5 SymmetricTensor")
    @test_throws BoundsError T[6, 1, 1]
    @test_throws Base.CanonicalIndexError T[1, 1, 1] = 0
end

@testset "the cumulant is the third k-statistic" begin
    @test third_cumulant(B) ≈ naive_cumulant(B)
end

@testset "shapes that do not fit are refused" begin
    @test_throws DimensionMismatch SymmetricTensor(zeros(2, 2, 3))
    @test_throws DimensionMismatch SymmetricTensor(zeros(5), 2)
    @test_throws DimensionMismatch SymmetricTensor(zeros(4), typemax(Int))
    @test_throws TercetError SymmetricTensor(zeros(4), -2)
    @test_throws TercetError contract(sum_of_cubes([1, 2]), [1, 2, 3])
    @test_throws TercetError decompose(sum_of_cubes([1, 2]), -1)
    @test_throws TercetError decompose(sum_of_cubes([1, 2]), 1; start = ones(3, 1))
    @test_throws DimensionMismatch diagonalize(ones(2, 2), ones(3, 3))
    @test_throws DimensionMismatch match_components(ones(2, 2), ones(2, 3))
end

@testset "a decomposition recovers more terms than dimensions, and finds their number" begin
    A = randn(Xoshiro(2), 10, 14)
    T = sum_of_cubes(A)
    for result in (decompose(T, 14), decompose(T), decompose(cubes(A), 14))
        (; order, distance) = match_components(result, A)
        @test rank(result) == 14 && distance < 1e-6
        @test result.components[:, order] ≈ A
        @test result.directions .* cbrt.(result.weights') ≈ result.components
        @test SymmetricTensor(result) ≈ T
    end
end

@testset "a warm start keeps its order" begin
    A = randn(Xoshiro(3), 6, 5)
    result = decompose(sum_of_cubes(A); start = A .+ 0.01)
    @test result.components ≈ A
    @test decompose(sum_of_cubes(A); start = result).components ≈ A
end

@testset "diagnostics are properties, with their own types" begin
    result = decompose(sum_of_cubes(randn(Xoshiro(4), 4, 3)), 3)
    @test result.exact === true && result.iterations isa Int && result.residual < 1e-12
    @test result.verdict == "unique" && length(result.component_errors::Vector{Float64}) == 3
    @test all(getproperty(result, name) == value for (name, value) in pairs(diagnostics(result)))
    @test [:components, :verdict] ⊆ propertynames(result)
    @test_throws "verdict" result.no_such_thing
    @test repr(result) == "Decomposition of rank 3 in 4 dimensions"
    @test occursin(r"components.*verdict +unique"s, repr("text/plain", result))
end

@testset "a missed tolerance gives the best residual" begin
    T = SymmetricTensor(randn(Xoshiro(5), 5, 5, 5); symmetrize = true)
    failure = refusal(() -> decompose(T, 1; tolerance = 1e-6))
    @test failure.status == :not_converged && 0.1 < failure.residual < 1
    @test failure.row === nothing
end

@testset "two contractions diagonalize to the directions" begin
    rng = Xoshiro(6)
    A = randn(rng, 5, 3)
    T = sum_of_cubes(A)
    found = diagonalize(contract(T, randn(rng, 5)), contract(T, randn(rng, 5)))
    @test size(found) == (5, 3)
    @test maximum(abs, found' * stack(normalize, eachcol(A)); dims = 1) ≈ ones(1, 3)
end
