@testset "blocks of any type, layout and weight give the cumulant of all their rows" begin
    X = round.(100 * B)
    weighted = (X[1501:end, :], fill(2, 500))
    blocks = Any[Int16.(X[1:10, :]), zeros(0, 3), view(X, 11:1500, :), weighted]
    @test third_cumulant(Blocks(blocks)) ≈ naive_cumulant([X; X[1501:end, :]])
    @test nobs(Moments(Blocks(blocks))) == 2500
    @test third_cumulant(Blocks([B', B']; dims = 2)) ≈ naive_cumulant([B; B])
end

@testset "blocks may reuse a buffer, or be garbage as soon as they are read" begin
    parts, buffer = in_blocks(B, 250), zeros(250, 3)
    @test third_cumulant(Blocks(i -> copyto!(buffer, parts[i]), 8)) ≈ third_cumulant(B)
    progress(_, _) = GC.gc(false)
    @test third_cumulant(Blocks(i -> (GC.gc(false); Matrix{Any}(parts[i])), 8); progress) ≈
          third_cumulant(B)
end

@testset "one pass reads each block once" begin
    channel = Channel(queue -> foreach(block -> put!(queue, block), in_blocks(B, 300)))
    @test third_cumulant(Blocks(channel)) ≈ third_cumulant(B)
end

@testset "faults in blocks are reported with their cause" begin
    failure = refusal(() -> third_cumulant(Blocks([B, [1 2 3; 4 5 NaN]])))
    @test (failure.row, failure.column) == (2002, 3)
    @test_throws "2 columns" third_cumulant(Blocks([B, B[:, 1:2]]))
    @test_throws EOFError third_cumulant(Blocks(i -> i == 1 ? B : throw(EOFError()), 3))
    @test_throws "no blocks" third_cumulant(Blocks([]))
    @test_throws "with the blocks" third_cumulant(Blocks([B]); weights = ones(2000))
end

@testset "fits over sorted blocks match those in memory" begin
    X, labels = draw(30_000; noise = laplace)
    test_fits_match(Blocks(in_blocks(X[sortperm(labels), :], 4000)), X)
end

@testset "a fit refuses blocks that can be read only once" begin
    once = Blocks(Iterators.Stateful(in_blocks(B, 300)))
    @test_throws "only once" fit_gaussian(once, 3)
end

@testset "Algorithms 3 and 4 run from one pass" begin
    centres = Matrix(6.0 * I(5))
    X, _ = draw(200_000, centres, [0.1, 0.15, 0.2, 0.25, 0.3])
    moments = Moments(Blocks(in_blocks(X, 30_000)))
    @test miss(fit_gaussian(moments, 5), centres) < 0.3
    @test miss(deconvolve(moments, 5), centres) < 0.3
    @test refusal(() -> deconvolve(Moments(B), 3)).status == :not_identifiable
end
