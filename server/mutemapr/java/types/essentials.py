"""The part of java.lang that the language itself relies on, for when there is no JDK."""

_CONSTANT = "java.io.Serializable, java.lang.constant.Constable, java.lang.constant.ConstantDesc"


def _box(name: str, primitive: str, parser: str) -> str:
    return f"""final class {name} extends Number implements Comparable<{name}>, {_CONSTANT} {{
        public static final {primitive} MIN_VALUE = 0, MAX_VALUE = 0;
        public static {name} valueOf({primitive} value); public static {primitive} parse{parser}(String text);
        public static int compare({primitive} a, {primitive} b); }}"""


def _throwable(name: str, superclass: str) -> str:
    return f"class {name} extends {superclass} {{ public {name}(); public {name}(String message); }}"


_DECLARATIONS = [
    """class Object { public boolean equals(Object other); public int hashCode();
        public String toString(); public final Class<?> getClass(); }""",
    f"""final class String implements Comparable<String>, CharSequence, {_CONSTANT} {{
        public boolean isEmpty(); public boolean equalsIgnoreCase(String other);
        public boolean startsWith(String prefix); public boolean endsWith(String suffix);
        public boolean contains(CharSequence part);
        public int indexOf(int c); public int indexOf(String part);
        public int indexOf(int c, int from); public int indexOf(String part, int from);
        public int lastIndexOf(int c); public int lastIndexOf(String part); public String trim();
        public String substring(int from); public String substring(int from, int to);
        public String toLowerCase(); public String toUpperCase(); public char[] toCharArray();
        public String[] split(String regex); public static String valueOf(Object value); }}""",
    "interface CharSequence { int length(); char charAt(int index); }",
    "interface Comparable<T> { int compareTo(T other); }",
    "interface Cloneable {}",
    "final class Class<T> implements java.lang.reflect.Type { public String getName(); }",
    """abstract class Enum<E extends Enum<E>> implements Comparable<E>, java.io.Serializable {
        public final String name(); public final int ordinal(); }""",
    "abstract class Record {}",
    """abstract class Number implements java.io.Serializable { public int intValue(); public long longValue();
        public float floatValue(); public double doubleValue(); }""",
    f"""final class Boolean implements Comparable<Boolean>, {_CONSTANT} {{
        public static final Boolean TRUE, FALSE; public boolean booleanValue(); }}""",
    f"final class Character implements Comparable<Character>, {_CONSTANT} {{ public char charValue(); }}",
    _box("Integer", "int", "Int"),
    *(_box(name, name.lower(), name) for name in ("Byte", "Short", "Long", "Float", "Double")),
    """class Throwable implements java.io.Serializable { public String getMessage();
        public Throwable getCause(); }""",
    _throwable("Error", "Throwable"),
    _throwable("Exception", "Throwable"),
    _throwable("RuntimeException", "Exception"),
    *(
        _throwable(f"{fault}Exception", "RuntimeException")
        for fault in (
            "IllegalArgument",
            "IllegalState",
            "NullPointer",
            "IndexOutOfBounds",
            "UnsupportedOperation",
        )
    ),
]
_SOURCES = {
    "java.lang." + next(word for word in text.replace("<", " ").split() if word[0].isupper()): text
    for text in _DECLARATIONS
}


class Essentials:
    def find(self, top_level_name: str) -> bytes | None:
        declaration = _SOURCES.get(top_level_name)
        return f"package java.lang; public {declaration}".encode() if declaration else None
