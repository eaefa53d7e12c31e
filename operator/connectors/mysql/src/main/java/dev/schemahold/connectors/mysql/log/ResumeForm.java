package dev.schemahold.connectors.mysql.log;

import static dev.schemahold.spi.format.StoredForm.LONG;
import static dev.schemahold.spi.format.StoredForm.TABLE_NAME;
import static dev.schemahold.spi.format.StoredForm.TEXT;
import static dev.schemahold.spi.format.StoredForm.object;

import dev.schemahold.connectors.mysql.catalog.Place;
import dev.schemahold.spi.format.StoredForm;

/** The stored form of a position. */
final class ResumeForm {
    private static final StoredForm<Place> PLACE = object(
            json -> new Place(json.required("file", TEXT, Place::file), json.required("offset", LONG, Place::offset)));

    private static final StoredForm<Resume.LastEvent> LAST_EVENT = object(json -> new Resume.LastEvent(
            json.required("offset", LONG, Resume.LastEvent::offset),
            json.required("fingerprint", TEXT, Resume.LastEvent::fingerprint)));

    static final StoredForm<Resume> RESUME = object(json -> new Resume(
            json.required("server", TEXT, Resume::server),
            json.required("place", PLACE, Resume::place),
            json.required("born", LONG, Resume::born),
            json.required("gtids", TEXT, Resume::gtids),
            json.required("prepared", TABLE_NAME.list().byName(), Resume::prepared),
            json.nullable("last", LAST_EVENT, Resume::last)));

    private ResumeForm() {}
}
