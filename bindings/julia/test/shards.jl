@testset "a cluster runs over any transport" begin
    cluster(parts) = Cluster(request -> [Tercet.answer(part, request) for part in parts], 3)
    @test third_cumulant(cluster(in_blocks(B, 700))) ≈ third_cumulant(B)
    @test_throws r"worker 2 of 2.*row 1, column 3" third_cumulant(cluster([B, [0 0 NaN]]))
    @test_throws "the link is down" third_cumulant(Cluster(_ -> error("the link is down"), 3))
    @test refusal(() -> third_cumulant(Cluster(_ -> [rand(UInt8, 9)], 3))).status == :bad_bytes
    @test refusal(() -> Tercet.answer(B, UInt8[1, 2, 3])).status == :bad_bytes
end

processes = addprocs(2; exeflags = `--project=$(Base.active_project()) --threads=1`)
try
    X, labels = draw(30_000; noise = laplace)
    # Sorted, so that no shard resembles the whole.
    parts = Matrix.(in_blocks(X[sortperm(labels), :], 17_000))
    shards = Shards(Base.Fix1(getindex, parts); threads = 1)

    @testset "two workers match one process" begin
        @test third_cumulant(shards) ≈ third_cumulant(X)
        @test length(fit_gaussian(shards; max_count = 3).weights) == 3
        test_fits_match(shards, X)
    end

    @testset "a shard may be a future, have weights, be blocks, or lie in this process" begin
        held = [
            remotecall(tuple, processes[1], B, fill(2, 2000)),
            remotecall(Blocks, processes[2], [B[1:10, :], B[11:end, :]]),
            remotecall(identity, myid(), B),
        ]
        @test third_cumulant(Shards(held)) ≈ third_cumulant(B; weights = fill(4, 2000))
        # The rows stayed where they were.
        @test all(future.v === nothing for future in held[1:2])
    end

    @testset "results travel to workers and back" begin
        @test remotecall_fetch(predict, processes[1], MODEL, B) == predict(MODEL, B)
        @test third_cumulant(merge(remotecall_fetch.(Moments, processes, parts)...)) ≈
              third_cumulant(X)
    end

    @testset "a worker's failure is an error here" begin
        @test_throws "DomainError" Shards(Base.Fix1(log, -1.0))
        @test_throws "worker 2 of 2" third_cumulant(Shards(Base.Fix1(getindex, [B, B[:, 1:2]])))
        rmprocs(processes[2])
        @test_throws ProcessExitedException third_cumulant(shards)
    end
finally
    rmprocs(processes)
end
