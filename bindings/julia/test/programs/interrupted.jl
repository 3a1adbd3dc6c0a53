# Starts two long calls, for the test to interrupt, and then a short one.

using Random, Tercet

Base.exit_on_sigint(false)

function interrupted(job::Function)::Nothing
    job(0.01)
    try
        println("running")
        job(60.0)
        println("finished")
    catch exception
        # Only an exception that a callback has kept is thrown from there.
        thrower = first(stacktrace(catch_backtrace())).func
        println(exception, thrower == :with_options ? " from a callback" : " from $thrower")
    end
    return nothing
end

const T = sum_of_cubes(randn(Xoshiro(1), 12, 16))
const BLOCK = randn(Xoshiro(1), 100_000, 60)

interrupted() do time_limit
    decompose(T, 16; method = :paper, overcompleteness = 5, trials = 10^9, time_limit)
end
interrupted() do seconds
    third_cumulant(Blocks(_ -> BLOCK, ceil(Int, 20 * seconds)); threads = 2)
end
println(round(third_cumulant([0, 0, 3])[1]; digits = 9))
