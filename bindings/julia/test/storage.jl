function through_serialization(value::Any)::Any
    stream = IOBuffer()
    serialize(stream, value)
    return deserialize(seekstart(stream))
end

stored_values()::Vector{Any} =
    [third_cumulant(B), Moments(B), decompose(third_cumulant(B), 2), deepcopy(MODEL)]

@testset "every kind survives bytes, files, streams, Serialization and deepcopy" begin
    mktempdir() do folder
        path, stream = joinpath(folder, "saved"), IOBuffer()
        for value in stored_values()
            bytes = Tercet.save(value)
            Tercet.save(path, value)
            Tercet.save(truncate(stream, 0), value)
            @test read(path) == bytes
            copies = Any[
                Tercet.load(bytes), Tercet.load(path, typeof(value)),
                Tercet.load(seekstart(stream)), through_serialization(value), deepcopy(value),
            ]
            @test all(copy -> copy isa typeof(value) && Tercet.save(copy) == bytes, copies)
        end
    end
end

@testset "copies outlive what they were made from" begin
    copies = [deepcopy(stored_values()); through_serialization(stored_values())]
    GC.gc()
    @test Tercet.save.(copies) == repeat(Tercet.save.(stored_values()), 2)
end

@testset "a value that is held twice stays one value, apart from its original" begin
    moments, text = Moments(B), ["after"]
    held = (moments, MODEL, text, moments, MODEL, text)
    for copy in (through_serialization(held), deepcopy(held))
        @test copy[1] === copy[4] && copy[2] == copy[5] == MODEL && copy[3] === copy[6] == text
        append!(copy[1], B)
        @test (nobs(copy[1]), nobs(moments)) == (4000, 2000)
    end
    @test length(Set([MODEL, through_serialization(MODEL), reorder(MODEL, reverse(CENTRES))])) == 2
end

@testset "truncated, damaged and newer bytes, and those of another kind, are refused" begin
    bytes = Tercet.save(MODEL)
    changed(index) = setindex!(copy(bytes), bytes[index] ⊻ 0x10, index)
    @test_throws "truncated" Tercet.load(bytes[1:(end - 1)])
    @test_throws "damaged" Tercet.load(changed(40))
    @test_throws "newer" Tercet.load(changed(9))
    @test refusal(() -> Tercet.load(UInt8[])).status == :bad_bytes
    @test refusal(() -> Tercet.load(touch(tempname()))).status == :bad_bytes
    @test_throws SystemError Tercet.load(tempname())
    @test refusal(() -> Tercet.load(bytes, Moments)).status == :bad_bytes
end

@testset "the sample files of version 1 open" begin
    folder = joinpath(CHECKOUT, "tests", "saved")
    if isdir(folder)
        paths = [joinpath(root, name) for (root, _, names) in walkdir(folder) for name in names]
        kinds = Set(typeof(Tercet.load(path)) for path in filter(endswith(".tercet"), paths))
        @test kinds == Set([SymmetricTensor, Moments, Decomposition, Mixture])
    else
        skip("the sample files, which need a checkout")
    end
end
