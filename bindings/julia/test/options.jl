@testset "options pass through by name" begin
    rows(; options...) = simulate(MODEL, 3; options...).X
    @test rows(seed = 5) == rows(seed = 5.0) == rows(seed = 0x05) != rows(seed = 6)
    @test rows(seed = nothing) == rows() == rows(seed = 0, method = :auto, criterion = "bic")
    @test rows(seed = typemax(UInt64)) == rows(seed = -1)
    @test_throws r"unknown option \"sed\".*seed, threads" rows(sed = 1)
    @test_throws r"one of: auto, paper" rows(method = :best)
    @test refusal(() -> rows(threads = -1)).status == :invalid_option
    @test_throws "a number or a word" rows(seed = [1])
    @test_throws "unknown option" predict(MODEL, B; weights = 1)
    @test endless(seconds = 0.05).stop_reason == "time_limit"
end

@testset "a progress function sees a rising share, and cancels by throwing" begin
    seen = Tuple{Float64,String}[]
    function progress(share, stage)
        push!(seen, (share, stage))
        length(seen) == 4 && throw(DomainError(4))
    end
    @test_throws DomainError(4) endless(; progress)
    @test length(seen) == 4 && issorted(first.(seen)) && all(0 .<= first.(seen) .<= 1)
    @test !any(isempty, last.(seen))
    @test_throws "progress must be" third_cumulant(Moments(B); progress = "yes")
end

@testset "a callback may call the library, and catch its errors" begin
    inner = TercetError[]
    progress(_, _) = push!(inner, refusal(() -> third_cumulant([NaN, 1, 2])))
    @test third_cumulant(B; progress) == third_cumulant(B)
    @test !isempty(inner)
end

@testset "the bar appears only on long work, and is erased" begin
    screen = IOBuffer()
    third_cumulant(B; progress = screen)
    @test isempty(take!(screen))
    endless(seconds = 2 * Tercet.BAR_DELAY_SECONDS, progress = screen)
    @test occursin(r"^(\r\e\[K[━·]{30} +\d+% [^\r\n]+)+\r\e\[K$", String(take!(screen)))
    @test !Tercet.LINE_TAKEN[]
    @test Tercet.reporter_for(nothing) === nothing || isinteractive()
end

@testset "Ctrl-C stops a call, and the session goes on" begin
    open(program("interrupted.jl")) do child
        for _ in 1:2
            @test readline(child) == "running"
            sleep(0.3)
            kill(child, Base.SIGINT)
            @test readline(child) == "InterruptException() from a callback"
        end
        @test readline(child) == "9.0"
    end
end
