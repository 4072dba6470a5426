// Prints eight 4D points of pixel (12, 7), from libevenray_sampler by P/Invoke.
// mcs examples/Points.cs -out:points.exe && LD_LIBRARY_PATH=build mono points.exe
using System;
using System.Globalization;
using System.Runtime.InteropServices;

static class Points {
    const string Library = "evenray_sampler";

    [DllImport(Library)] static extern UIntPtr evr_sampler_size();
    [DllImport(Library)] static extern IntPtr evr_status_text(int status);
    [DllImport(Library)]
    static extern int evr_sampler_init(IntPtr sampler, uint kind, uint x, uint y, uint frame, uint index, uint seed);
    [DllImport(Library)]
    static extern int evr_sampler_draw([Out] float[] values, uint count, IntPtr sampler, uint firstDimension);

    static void Check(int status) {
        if (status != 0) {
            throw new InvalidOperationException(Marshal.PtrToStringAnsi(evr_status_text(status)));
        }
    }

    // The argument, if any, is the kind of sampler.
    static void Main(string[] arguments) {
        uint kind = arguments.Length > 0 ? uint.Parse(arguments[0]) : 0;
        IntPtr sampler = Marshal.AllocHGlobal((int)evr_sampler_size());
        var point = new float[4];
        for (uint index = 0; index < 8; index++) {
            Check(evr_sampler_init(sampler, kind, 12, 7, 0, index, 0));
            Check(evr_sampler_draw(point, 4, sampler, 0));
            var texts = Array.ConvertAll(point, value => value.ToString("G9", CultureInfo.InvariantCulture));
            Console.WriteLine(string.Join(",", texts));
        }
        Marshal.FreeHGlobal(sampler);
    }
}
