# Exits with 0 if a forked child gets the same threaded fit as its parent.

using Random, Tercet

function child_agrees(X::Matrix{Float64})::Bool
    means() = fit_gaussian(X, 2; threads = 2).means
    wanted = means()
    # The child has none of Julia's other threads, so it must not collect garbage.
    GC.enable(false)
    child = ccall(:fork, Cint, ())
    if child == 0
        ccall(:alarm, Cuint, (Cuint,), 60)
        ccall(:_exit, Cvoid, (Cint,), means() == wanted ? 0 : 1)
    end
    status = Ref{Cint}(-1)
    ccall(:waitpid, Cint, (Cint, Ptr{Cint}, Cint), child, status, 0)
    return status[] == 0
end

rng = Xoshiro(1)
exit(child_agrees([randn(rng, 150_000, 4); randn(rng, 50_000, 4) .+ 3]) ? 0 : 1)
