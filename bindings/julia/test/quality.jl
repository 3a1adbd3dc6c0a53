@testset "no method is ambiguous or has an unbound parameter" begin
    @test isempty(Test.detect_ambiguities(Tercet; recursive = true))
    @test isempty(Test.detect_unbound_args(Tercet; recursive = true))
end

@testset "every public name has a docstring, and every reference leads to one" begin
    is_documented(name) = any((Tercet, Tercet.C)) do home
        haskey(Docs.meta(home), Docs.Binding(Tercet, name))
    end
    texts = [join(doc.text) for entry in values(Docs.meta(Tercet)) for doc in values(entry.docs)]
    references = [Symbol(m[1]) for m in eachmatch(r"(\w+)`\]\(@ref\)", join(texts))]
    public = [names(Tercet); :save; :load; :answer; :version]
    @test isempty(filter(!is_documented, [public; references]))
end

@testset "results have types that the compiler knows" begin
    X, T = typeof(B), SymmetricTensor
    signatures = [
        (third_cumulant, X), (third_cumulant, Blocks), (third_cumulant, Moments),
        (sum_of_cubes, X), (packed, T), (contract, T, Vector{Int}), (norm, T), (Array, T),
        (getindex, T, Int, Int, Int), (T, Array{Int,3}), (decompose, T, Int), (diagonalize, X, X),
        (match_components, X, X), (fit_gaussian, X), (deconvolve, X, Int), (reorder, Mixture, X),
        (Mixture, Vector{Int}, X, X), (estimate_errors, Mixture, X), (stderror, Mixture),
        (discriminant, Mixture), (predict, Mixture, X), (posteriors, Mixture, X),
        (log_densities, Mixture, X), (denoise, Mixture, X), (denoise, Mixture, Vector{ComplexF32}),
        (project, Mixture, X), (simulate, Mixture, Int), (rand, Mixture), (rand, Mixture, Int),
        (loglikelihood, Mixture), (loglikelihood, Mixture, X), (bic, Mixture), (dof, Mixture),
        (predict!, Vector{Int32}, Mixture, X), (posteriors!, X, Mixture, X), (Moments, X),
        (nobs, Moments), (Tercet.save, Mixture), (Tercet.load, String, Type{Mixture}),
        (fit -> fit.means, Mixture), (m -> m.mean, Moments), (m -> m.covariance, Moments),
    ]
    is_known((job, types...)) = isconcretetype(only(Base.return_types(job, types)))
    @test isempty(filter(!is_known, signatures))
end

@testset "the source has short lines, without tabs or trailing spaces" begin
    for (folder, _, names) in walkdir(pkgdir(Tercet)), name in filter(endswith(".jl"), names)
        is_untidy(line) = length(line) > 100 || occursin(r"\t| $", line)
        @test isempty(filter(is_untidy, readlines(joinpath(folder, name))))
    end
end
