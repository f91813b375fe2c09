package mutemapr.runner;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;

/** A number that changes when objects or tables do. It does not look into the objects of libraries. */
public final class StateDigest {
    private static final long PRIME = 1_000_003;

    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private long value;

    public static boolean isProjects(Class<?> type) {
        return type.getClassLoader() instanceof ProjectLoader;
    }

    public long value() {
        return value;
    }

    public void add(Object object) throws IllegalAccessException {
        if (object instanceof Number || object instanceof Boolean || object instanceof AtomicBoolean
                || object instanceof Character || object instanceof String || object instanceof StringBuilder) {
            mix(object.toString().hashCode());
        } else {
            mix(System.identityHashCode(object));
            if (object != null && seen.add(object)) {
                for (Object part : partsOf(object)) {
                    add(part);
                }
            }
        }
    }

    public void addRows(DataSource source) throws SQLException {
        try (Connection connection = source.getConnection();
                Statement query = connection.createStatement()) {
            for (String table : tablesOf(connection)) {
                try (ResultSet rows = query.executeQuery("SELECT * FROM " + table)) {
                    while (rows.next()) {
                        for (int column = rows.getMetaData().getColumnCount(); column > 0; column--) {
                            mix(String.valueOf(rows.getString(column)).hashCode());
                        }
                    }
                }
                mix(table.hashCode());
            }
        }
    }

    private static List<String> tablesOf(Connection connection) throws SQLException {
        List<String> tables = new ArrayList<>();
        try (ResultSet found = connection.getMetaData().getTables(null, null, "%", new String[] {"TABLE"})) {
            while (found.next()) {
                String schema = found.getString("TABLE_SCHEM");
                if (!"INFORMATION_SCHEMA".equalsIgnoreCase(schema)) {
                    tables.add((schema == null ? "" : '"' + schema + "\".") + '"' + found.getString("TABLE_NAME") + '"');
                }
            }
        }
        return tables;
    }

    private static List<Object> partsOf(Object object) throws IllegalAccessException {
        List<Object> parts = new ArrayList<>();
        if (object instanceof Collection) {
            parts.addAll((Collection<?>) object);
        } else if (object instanceof Map) {
            parts.addAll(((Map<?, ?>) object).keySet());
            parts.addAll(((Map<?, ?>) object).values());
        } else if (object instanceof AtomicReference) {
            parts.add(((AtomicReference<?>) object).get());
        } else if (object.getClass().isArray()) {
            for (int i = 0; i < Array.getLength(object); i++) {
                parts.add(Array.get(object, i));
            }
        }
        for (Class<?> type = object.getClass(); isProjects(type); type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    field.setAccessible(true);
                    parts.add(field.get(object));
                }
            }
        }
        return parts;
    }

    private void mix(int part) {
        value = value * PRIME + part;
    }
}
