# Installs as a user would, from the repository that check.sh has made in the folder ARGS[1].

using Pkg, Test

const SCRATCH = only(ARGS)
const ORIGIN = joinpath(SCRATCH, "origin")

git(arguments::Cmd)::String = readchomp(`git -C $ORIGIN $arguments`)
built_commit()::String = readchomp(joinpath(SCRATCH, "built"))

Pkg.activate(joinpath(SCRATCH, "project"))
Pkg.add(url = "file://$ORIGIN", subdir = "bindings/julia")

include("../support.jl")

@testset "the installed package fits Old Faithful with a library of its own" begin
    @test startswith(pkgdir(Tercet), first(DEPOT_PATH))
    @test built_commit() == git(`rev-parse HEAD`)
    @test loglikelihood(fit_gaussian(read_table("faithful"), 3)) ≈ -1126.316 atol = 0.05
end

@testset "when the branch has moved on, the library is built from the package's own commit" begin
    installed = git(`rev-parse HEAD`)
    write(joinpath(ORIGIN, "bindings", "julia", "NEWS"), "later")
    git(`add --all`)
    git(`-c user.name=test -c user.email=test@example.invalid commit --no-gpg-sign -m Later`)
    rm(joinpath(SCRATCH, "built"))
    Pkg.build("Tercet")
    @test built_commit() == installed
end

@testset "the override needs no cargo" begin
    library = cp(Tercet.C.built_library(), joinpath(SCRATCH, "library"))
    rm(Tercet.C.built_library())
    withenv(() -> Pkg.build("Tercet"), "TERCET_LIBRARY" => library, "CARGO" => "absent")
    @test read(Tercet.C.built_library()) == read(library)
end
