"""What people really write in nbgrader notebooks. `F` stands for the name of the function to write.

Each idiom leaves the kernel as it found it, so that they can follow one another in any order.
"""

ABOVE_AN_ANSWER = [
    # Magics
    "%autosave 60",
    "k = 3\n%store k\ndel k\n%store -r k\nassert k == 3\n%store -d k",
    "%clear",
    "%matplotlib inline",
    "%matplotlib agg\n%matplotlib inline",
    "%matplotlib nosuchbackend",
    "%load_ext autoreload\n%autoreload 2\n%autoreload 0",
    "%load_ext nosuchextension",
    "%config InlineBackend.figure_format = 'retina'",
    "%config Completer.use_jedi = False",
    "%precision 3\n%precision",
    "%env COLOUR=red\nassert os.environ['COLOUR'] == 'red'",
    "here = %pwd\n%cd ..\n%cd $here\nassert os.getcwd() == here",
    "%who\n%whos\nnames = %who_ls",
    "%history -l 2",
    "%lsmagic",
    "%xmode Verbose\n%xmode Context",
    "%pdb off",
    "%time total = sum(range(10))",
    "timing = %timeit -o -n 3 -r 2 -q 1 + 1\nassert (timing.loops, timing.repeat) == (3, 2)",
    "%prun -q sum(range(10))",
    "%reset_selective -f ^nothing$",
    "%ls\n%mkdir -p made\n%rm -r made",
    "%cat data/n.csv",
    "%run tools.py",
    "%run -i tools",
    "%run missing.py",
    "%pip --version",
    "%less tools.py",
    "%nosuchmagic",
    "len?",
    "%%time",
    "%%capture",
    "%%capture shown --no-stderr",
    "%%writefile elsewhere.py",
    "%%timeit -n 1 -r 1",
    "%%javascript",
    # The shell
    "!echo hello",
    "!no-such-program",
    "lines = !cat data/n.csv\nassert lines.n == '1\\n2\\n3\\n4'",
    "word = 'a b'\nsaid = !echo {word} $word\nassert said == ['a b a b']",
    "!exit 3\nassert _exit_code == 3",
    "!python -c 'import numpy' && touch imported\nos.remove('imported')",
    "get_ipython().run_cell_magic('bash', '--out said', 'echo $((1 + 2))')\nassert said == '3\\n'",
    "assert os.system('true') == 0",
    "assert subprocess.check_output(['./run.sh', '4']) == b'8\\n'",
    "open('own.sh', 'w').write('#!/bin/sh\\necho 7')\n!chmod +x own.sh\nsaid = !./own.sh\n"
    "assert said == ['7']",
    # The kernel
    "assert get_ipython().kernel",
    "assert get_ipython().__class__.__name__ == 'ZMQInteractiveShell'",
    "assert 'IPKernelApp' in get_ipython().config and 'ipykernel' in sys.modules",
    "assert 'google.colab' not in str(get_ipython())",
    "get_ipython().kernel.comm_manager.register_target('a', print)",
    "assert __name__ == '__main__' and __IPYTHON__",
    "print(__file__)",
    "assert 'assert' in In[-1] and isinstance(Out, dict)",
    "import argparse\nargparse.ArgumentParser().parse_args()",
    "import argparse\nargparse.ArgumentParser().parse_known_args()",
    "import inspect\ndef source_of_me(): pass\nassert 'pass' in inspect.getsource(source_of_me)",
    "import pickle\nclass Point: x = 1\nassert pickle.loads(pickle.dumps(Point())).x == 1",
    "name = input('Name? ')",
    "import getpass\ngetpass.getpass()",
    "sys.exit()",
    "assert os.path.basename(os.getcwd()) == 'ps1'",
    "assert os.environ['NBGRADER_EXECUTION'] == 'autograde'",
    "In [1]: x = 1",
    ">>> x = 1",
    "x = = 1",
    "from __future__ import annotations",
    # Streams
    "assert sys.stdout.encoding.lower() == 'utf-8' and not sys.stdout.isatty()",
    "sys.stdout.reconfigure(encoding='utf-8')",
    "sys.stdout.buffer.write(b'a')",
    "sys.stdout.fileno(); sys.stdout.flush()",
    "os.write(1, b'raw\\n')",
    "subprocess.run(['echo', 'a'], stdout=sys.stdout)",
    "print('noise', file=sys.stderr)",
    "warnings.warn('careful')",
    "for n in range(50_000): print(n)",
    "print('é ∑ 😀')",
    "import faulthandler\nfaulthandler.enable()",
    # Events, threads and processes
    "import asyncio\ntask = asyncio.create_task(asyncio.sleep(0))",
    "import asyncio\nassert await asyncio.sleep(0.01, 5) == 5",
    "import asyncio\nassert asyncio.get_event_loop().is_running()",
    "import asyncio\nasyncio.run(asyncio.sleep(0))",
    "import asyncio\nassert await asyncio.to_thread(abs, -1) == 1",
    "import threading\nt = threading.Thread(target=print, args=[1])\nt.start(); t.join()",
    "import multiprocessing as mp\nwith mp.Pool(2) as p: assert p.map(abs, [-1]) == [1]",
    "import multiprocessing as mp\nv = mp.Value('i', 1)\n"
    "def add():\n    with v.get_lock(): v.value += 1\n"
    "p = mp.Process(target=add); p.start(); p.join()\nassert v.value == 2",
    "import multiprocessing as mp\ndef draw(seed):\n    np.random.seed(seed)\n"
    "    return sum(np.random.rand() for _ in range(50_000))\n"
    "with mp.Pool(16) as p: assert p.map(draw, range(4)) == list(map(draw, range(4)))",
    "from concurrent.futures import ProcessPoolExecutor\n"
    "with ProcessPoolExecutor() as p: assert p.submit(abs, -1).result() == 1",
    "import signal\nsignal.signal(signal.SIGALRM, signal.SIG_DFL); signal.alarm(0)",
    # Showing things
    "from IPython.display import HTML, Markdown\ndisplay(HTML('<b>'), Markdown('a'))",
    "from IPython.display import clear_output\nprint(1); clear_output(wait=True); print(2)",
    "handle = display('a', display_id=True)\nhandle.update('b')",
    "import ipywidgets\nipywidgets.interact(lambda x: x, x=3)",
    "import ipywidgets\nout = ipywidgets.Output()\nwith out: print(1)\ndisplay(out)",
    "import matplotlib.pyplot as plt\nplt.plot([1, 2]); plt.show()\nassert not plt.get_fignums()",
    "import matplotlib\nassert 'inline' in matplotlib.get_backend()",
    "import pandas as pd\nassert pd.get_option('display.max_columns') == 20",
    # Files
    "assert open('.mine').read() == 'a dot file' and open('.settings/a').read() == 'b'",
    "assert open('.given').read() == 'from the source'",
    "import tempfile, shutil\nwith tempfile.TemporaryDirectory() as d: shutil.copy('tools.py', d)",
    "import shutil\nshutil.copy2('run.sh', 'c'); shutil.copytree('data', 'b'); shutil.rmtree('b')",
    "np.memmap('m', mode='w+', shape=9).flush()",
    "import sqlite3\nsqlite3.connect('t.db').execute('CREATE TABLE IF NOT EXISTS t (a)')",
    "open('data/n.csv', 'a').close(); open('data/out.txt', 'w').write('a')",
    "open('C:/Users/ada/n.csv')",
    "sys.path.append('data')\nimport importlib, tools\nimportlib.reload(tools)",
]

ACROSS_CELLS = [
    (
        "import decimal\ndecimal.getcontext().prec = 4",
        "assert str(decimal.Decimal(1) / 3) == '0.3333'",
    ),
    (
        "np.set_printoptions(precision=2)",
        "text = str(np.ones(1) / 3)\nnp.set_printoptions(precision=8)\nassert text == '[0.33]'",
    ),
    ("41 + 1", "assert _ == 42"),
    ("marker = 'in the cell above'", "assert 'cell above' in _i"),
    (
        "import asyncio\nasync def seven(): return 7\nlater = asyncio.ensure_future(seven())",
        "assert later.result() == 7",
    ),
    ("%%writefile made.py\nvalue = 5", "import made\nassert made.value == 5"),
    ("%%capture caught\nprint('said')", "assert caught.stdout == 'said\\n'"),
    ("%%bash\necho 9 > nine.txt", "assert open('nine.txt').read() == '9\\n'"),
    ("import matplotlib.pyplot as plt\nplt.plot([1])", "assert not plt.get_fignums()"),
    ("1 / 0", "assert isinstance(sys.last_value, ZeroDivisionError)"),
]
"""Each has a cell of the student's, and the lines with which the test below it starts."""

TESTS = [
    "assert F(2) == 4",
    "assert F(2) == 4, 'twice two'",
    "\n\nassert F(1) == 2\n### BEGIN HIDDEN TESTS\nassert F(2) == 4\n### END HIDDEN TESTS",
    "assert abs(F(2) - 4) < 1e-6 and not F(0)",
    "assert (F(np.array([1, 2])) == [2, 4]).all()",
    "assert F(np.array([1, 2])) == [2, 4]",
    "assert all(F(n) == 2 * n for n in range(3))",
    "assert (got := F(*[2])) == 4 and got",
    "np.testing.assert_allclose(F(2), 4)",
    "import unittest\nunittest.TestCase().assertEqual(F(2), 4)",
    "import unittest\nclass T(unittest.TestCase):\n    def test(self): assert F(2) == 4\n"
    "unittest.main(argv=['', 'T'], exit=False);",
    "import doctest\nassert not doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest("
    "'>>> F(2)\\n4', globals(), '', None, 0)).failed",
    "import pytest\nassert F(2) == pytest.approx(4)\nwith pytest.raises(TypeError): F()",
    "if F(2) != 4: raise ValueError('no')",
    "if F(2) != 4: sys.exit(1)",
    "if F(2) != 4: print('no', file=sys.stderr)",
    "if F(2) != 4: sys.stderr.write('no'); time.sleep(0.3)",
    "if F(2) != 4: logging.warning('no')",
    "if F(2) != 4: logging.getLogger('checks').error('no')",
    "if F(2) != 4: logging.info('no')",
    "if F(2) != 4: warnings.warn('F is wrong')",
    "if F(2) != 4: warnings.warn('F is wrong', RuntimeWarning, stacklevel=2)",
    "tools.complain_unless(F(2) == 4, 'F')",
    "complain_unless(F(2) == 4)",
    "if F(2) != 4: print('no')",
    "if F(2) != 4: os.system('echo no >&2'); time.sleep(0.5)",
    "if F(2) != 4:\n    !echo no >&2",
    "try: assert F(2) == 4\nexcept Exception: traceback.print_exc()",
    "try: assert F(2) == 4\nexcept Exception: get_ipython().showtraceback()",
    "if F(2) != 4: print('no', file=sys.stderr)\nIPython.display.clear_output()",
    "with contextlib.redirect_stderr(io.StringIO()): print(F(2), file=sys.stderr)",
    "with IPython.utils.capture.capture_output() as c: print(F(2))\nassert c.stdout == '4\\n'",
    "from unittest.mock import patch\nwith patch('builtins.input', lambda: '2'):\n"
    "    assert F(int(input())) == 4",
    "1 if F(2) == 4 else 0.5",
    "score = 0.25\nif F(2) == 4: score += 0.75\nscore",
    "0.5 * (F(2) == 4);",
    "display(0.5)\nassert F(2) == 4",
    "%%time\nassert F(2) == 4",
    "%%capture\nassert F(2) == 4",
    "%time assert F(2) == 4",
    "import asyncio\nassert await asyncio.sleep(0, F(2)) == 4",
    "said = !./run.sh {F(1)}\nassert said == ['4'] and F(2) == 4",
    "import inspect\nassert '+ 1' not in inspect.getsource(F)",
    "import multiprocessing as mp\nq = mp.Queue()\np = mp.Process(target=lambda: q.put(F(2)))\n"
    "p.start(); p.join(5)\nassert q.get(timeout=1) == 4",
    "import multiprocessing as mp\n"
    "p = mp.Process(target=lambda: F(2) == 4 or print('no', file=sys.stderr, flush=True))\n"
    "p.start(); p.join(); time.sleep(0.5)",
    "import ipywidgets\nwith ipywidgets.Output(): 1 / 0\nassert F(2) == 4",
    "from concurrent.futures import ThreadPoolExecutor\n"
    "assert ThreadPoolExecutor().submit(F, 2).result() == 4",
]

SET_UP = """\
import contextlib, io, logging, os, subprocess, sys, time, traceback, warnings
import IPython.display, IPython.utils.capture, numpy as np, tools
def complain_unless(is_right):
    if not is_right: print("Try again.", file=sys.stderr)"""

SOURCE_FILES = {
    "tools.py": "import warnings\ndef complain_unless(ok, name):\n"
    "    if not ok: warnings.warn(f'{name} is wrong')\n",
    "run.sh": "#!/bin/sh\necho $(($1 * 2))\n",
    "data/n.csv": "1\n2\n3\n4\n",
    ".given": "from the source",
}
STUDENTS_FILES = {".mine": "a dot file", ".settings/a": "b"}
