# Whole numbers, so that every element type holds the same values.
const WHOLE = round.(100 * B[:, 1:2])

"The same rows as `WHOLE` in every form that needs no copy, each with its `dims`."
function forms_in_place(X::Matrix{Float64})::Vector{Tuple{Any,Int}}
    n, flipped, z = size(X, 1), permutedims(X), complex.(X[:, 1], X[:, 2])
    padded = zeros(2n + 1, 5)
    padded[2:2:end, 4:-2:2] = X
    unaligned = view([0x00; reinterpret(UInt8, vec(X))], 2:(16n + 1))
    return [
        (Float32.(X), 1), (Int16.(X), 1), (Int32.(X), 1), (flipped, 2), (X', 2), (flipped', 1),
        (transpose(flipped), 1), (PermutedDimsArray(flipped, (2, 1)), 1),
        (view(padded, 2:2:2n, 4:-2:2), 1), (view(padded', 4:-2:2, 2:2:2n), 2),
        (view(reverse(X; dims = 1), n:-1:1, :), 1), (view(cat(0X, X; dims = 3), :, :, 2), 1),
        (reshape(reinterpret(Float64, unaligned), n, 2), 1),
        (z, 1), (ComplexF32.(z), 1), (Complex{Int16}.(z), 1), (view(reverse(z), n:-1:1), 1),
        (transpose(z), 2), (reshape(z, n, 1), 1), (reinterpret(reshape, Float64, z), 2),
    ]
end

function forms_to_copy(X::Matrix{Float64})::Vector{Tuple{Any,Int}}
    z = complex.(X[:, 1], X[:, 2])
    return [
        (Int.(X), 1), (Matrix{Union{Missing,Float64}}(X), 1), (Matrix{Any}(X), 1),
        (view(X, collect(axes(X, 1)), :), 1), (Complex{Int}.(z), 1), (conj(z)', 2),
    ]
end

@testset "every form of an array gives the result of the plain matrix" begin
    model = Mixture(WEIGHTS, 100 * CENTRES[1:2, :], [1e4 0; 0 1e4])
    cumulant, scores = third_cumulant(WHOLE), posteriors(model, WHOLE)
    for (X, dims) in [forms_in_place(WHOLE); forms_to_copy(WHOLE)]
        @test packed(third_cumulant(X; dims)) ≈ packed(cumulant) rtol = 1e-12
        @test posteriors(model, X; dims) ≈ (dims == 1 ? scores : scores') rtol = 1e-12
    end
end

@testset "views, transposes, narrow types and complex vectors are not copied" begin
    for (X, dims) in forms_in_place(WHOLE)
        third_cumulant(X; dims)
        @test @allocated(third_cumulant(X; dims)) < length(WHOLE)
    end
end

@testset "a complex matrix has the columns I and Q for each variable" begin
    Z = randn(Xoshiro(1), ComplexF64, 50, 2)
    wanted = naive_cumulant([real(Z[:, 1]) imag(Z[:, 1]) real(Z[:, 2]) imag(Z[:, 2])])
    @test Array(third_cumulant(Z)) ≈ wanted
    @test Array(third_cumulant(permutedims(Z); dims = 2)) ≈ wanted
end

@testset "a vector is one variable" begin
    @test Array(third_cumulant(view(B', 1, :))) ≈ naive_cumulant(B[:, 1:1])
    @test third_cumulant([false, false, true])[1, 1, 1] ≈ 1 / 3
end

@testset "weights count rows, in any form" begin
    counts = rand(Xoshiro(2), 0:3, size(B, 1))
    wanted = naive_cumulant(B[[row for row in axes(B, 1) for _ in 1:counts[row]], :])
    for weights in (counts, Float64.(counts), view(Float64.([counts counts]'), 1, :))
        @test Array(third_cumulant(B; weights)) ≈ wanted
    end
    @test_throws DimensionMismatch third_cumulant(B; weights = counts[2:end])
end

@testset "what is not an array of numbers is refused" begin
    @test_throws "not a String" third_cumulant(["a" "b"; "c" "d"])
    @test_throws "Matrix(table)" third_cumulant((x = [1, 2, 3], y = [4, 5, 6]))
    @test_throws "row 1" third_cumulant(fill(missing, 5))
    @test_throws "Blocks" third_cumulant([B, B])
    @test_throws ArgumentError third_cumulant(zeros(3, 3, 3))
    @test_throws "dims must be" third_cumulant(B; dims = 3)
    @test refusal(() -> third_cumulant(zeros(5, 0))).status == :invalid_argument
end
