import os

if __name__ == "__main__":
    # As the command does, and before numpy is loaded. The Python API leaves this to its caller.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    from benchmarks.cli import main

    main()
