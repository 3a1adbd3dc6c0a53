struct PollRequest
    descriptor::Cint
    events::Cshort
    returned::Cshort
end

Threads.nthreads() > 1 || skip("the tests of threads, which need julia --threads=3")

Threads.nthreads() > 1 && @testset "garbage is collected while a thread is inside a call" begin
    # The call waits for a byte that is sent only after a collection, and else gives up with 0.
    ends, inside = zeros(Cint, 2), Threads.Atomic{Bool}(false)
    @test ccall(:pipe, Cint, (Ptr{Cint},), ends) == 0
    request = [PollRequest(ends[1], 1, 0)]
    poll(timeout) = Tercet.C.beside_collector(cglobal(:poll), pointer(request), 1, Cint(timeout))
    poll(0)
    waiting = Threads.@spawn (inside[] = true; poll(20_000))
    # This task does not yield, so another thread must take that one.
    while !inside[]
        GC.safepoint()
    end
    Libc.systemsleep(0.1)
    GC.gc(false)
    ccall(:write, Cssize_t, (Cint, Cstring, Csize_t), ends[2], "!", 1)
    @test GC.@preserve request fetch(waiting) == 1
    foreach(descriptor -> ccall(:close, Cint, (Cint,), descriptor), ends)
end

@testset "threads share a model, and each gets its own errors" begin
    wanted = posteriors(MODEL, B)
    function work(row)
        X = copy(B)
        X[row, 2] = NaN
        progress(_, _) = (yield(); row % 16 == 0 && GC.gc(false))
        return posteriors(deepcopy(MODEL), B; progress) == wanted &&
               refusal(() -> third_cumulant(X; progress)).row == row
    end
    @test all(fetch, [Threads.@spawn(work(row)) for row in 1:200])
end

@testset "a callback that yields comes back on the thread of its call" begin
    function threads_seen()
        seen = Set{Int}()
        block(_) = (sleep(0.001); push!(seen, Threads.threadid()); B)
        # The first block is read before the call starts.
        third_cumulant(Blocks(i -> i == 1 ? B : block(i), 30))
        return length(seen), current_task().sticky
    end
    @test fetch.([Threads.@spawn(threads_seen()) for _ in 1:8]) == fill((1, false), 8)
end

@testset "threads take turns at an accumulator" begin
    shared, other = Moments(3), Moments(3)
    @sync for block in in_blocks(B, 20)
        Threads.@spawn append!(shared, block)
        Threads.@spawn merge!(shared, Moments(3))
    end
    @test nobs(shared) == 2000 && third_cumulant(shared) ≈ third_cumulant(B)
    empty = Moments(3)
    opposite = [Threads.@spawn(foreach(_ -> merge!(a, b), 1:2000)) for (a, b) in
                ((empty, other), (other, empty))]
    @test timedwait(() -> all(istaskdone, opposite), 60) == :ok && !any(istaskfailed, opposite)
end
