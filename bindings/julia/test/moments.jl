@testset "blocks and merges equal all the rows at once, also under an offset" begin
    X = B .+ 1e6
    first, second = Moments(3), Moments(X[1201:end, :]'; dims = 2)
    foreach(block -> append!(first, block), in_blocks(X[1:1200, :], 500))
    @test append!(first, zeros(0, 3)) === first
    total = merge(first, second)
    @test nobs.([first, second, total]) == [1200, 800, 2000]
    centred = B .- sum(B; dims = 1) / 2000
    @test total.mean ≈ vec(sum(X; dims = 1)) / 2000
    @test total.covariance ≈ centred' * centred / 1999
    @test third_cumulant(total) ≈ naive_cumulant(B)
    @test nobs(merge!(total, total, first)) == 5200
    @test nobs(Moments(B; weights = fill(0.25, 2000))) == 500
    @test repr(second) == "Moments of 800 rows in 3 dimensions"
    @test propertynames(total) == (:mean, :covariance, :dim)
end

@testset "a call that fails leaves the accumulator as it was" begin
    moments = Moments(B)
    before = Tercet.save(moments)
    @test_throws TercetError append!(moments, [B; NaN 0 0])
    @test_throws TercetError append!(moments, B[:, 1:2])
    @test_throws TercetError merge!(moments, Moments(2))
    @test_throws "unreadable" append!(moments, Blocks(i -> i < 3 ? B : error("unreadable"), 5))
    @test_throws "callback" append!(moments, B; progress = (_, _) -> nobs(moments))
    @test Tercet.save(moments) == before
    @test refusal(() -> Moments(3).mean).status == :too_few_rows
    @test refusal(() -> Moments(5000)).status == :limit_exceeded
end
